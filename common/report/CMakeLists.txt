file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cuclinic_report STATIC ${sources})
target_link_libraries(cuclinic_report PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
