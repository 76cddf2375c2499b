file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cuclinic_report STATIC ${sources})
target_link_libraries(cuclinic_report PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(cuclinic_report PRIVATE -fno-omit-frame-pointer) # site.c follows them
