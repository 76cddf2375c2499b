file(GLOB sources CONFIGURE_DEPENDS *.c)
add_layer_library(cuclinic_report ${sources})
target_link_libraries(cuclinic_report PUBLIC cuclinic_base -l:libstdc++.so.6) # for __cxa_demangle
