# These install or package this build, so they take turns.
foreach(name relocated deb find_package fetch_content)
    add_test(NAME install/${name}
             COMMAND bash ${PROJECT_SOURCE_DIR}/tests/cli/harness.sh
                     ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh test_${name})
    set_property(TEST install/${name} PROPERTY ENVIRONMENT
                 "CUCLINIC=$<TARGET_FILE:cuclinic>" "NVCC=${CUDAToolkit_NVCC_EXECUTABLE}"
                 "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}"
                 "SOURCE=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}")
    set_tests_properties(install/${name} PROPERTIES
                         SKIP_RETURN_CODE 77 TIMEOUT 1200 RESOURCE_LOCK install_manifest)
endforeach()
