# Each function named test_* in a script here is one test; harness.sh runs it.
file(GLOB scripts CONFIGURE_DEPENDS *_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script ${scripts})
    file(STRINGS ${script} definitions REGEX "^test_[a-z0-9_]+\\(\\) {$")
    foreach(definition ${definitions})
        string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name "${definition}")
        add_test(NAME cli/${name}
                 COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/harness.sh ${script} test_${name})
        set_property(TEST cli/${name} PROPERTY ENVIRONMENT
                     "CUCLINIC=$<TARGET_FILE:cuclinic>" "NVCC=${CUDAToolkit_NVCC_EXECUTABLE}"
                     "CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}")
        set_tests_properties(cli/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
    endforeach()
endforeach()
