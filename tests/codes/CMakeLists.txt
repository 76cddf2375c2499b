# The codes' pages: each exists, and its examples do what it and the table of codes say.
include(../programs/harness/scenarios.cmake)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/codes/*.md)
add_bundle(codes/examples ${pages})

add_test(NAME codes/pages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pages.sh
    $<TARGET_FILE:cuclinic> ${PROJECT_SOURCE_DIR}/docs)
