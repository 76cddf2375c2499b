# A short seeded run of libFuzzer. run.sh builds the fuzzer with clang, whatever builds the rest.
add_test(NAME fuzz/readers COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run.sh
    ${CMAKE_CURRENT_BINARY_DIR}/work -seed=1 -runs=30000)
set_tests_properties(fuzz/readers PROPERTIES SKIP_RETURN_CODE 77)
