file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(cuclinic_ptx STATIC ${sources})
