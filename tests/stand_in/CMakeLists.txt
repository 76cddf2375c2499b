# The layer's path for a real GPU, over a runtime that only pretends to have one.
add_library(stand_in SHARED runtime.c)
target_include_directories(stand_in SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(stand_in PRIVATE -Wno-unused-parameter) # the signatures are CUDA's
set_target_properties(stand_in PROPERTIES C_VISIBILITY_PRESET default)

set(source ${CMAKE_CURRENT_SOURCE_DIR}/guesses.cu)
add_test(NAME stand-in/build COMMAND cuclinic nvcc ${source} -o guesses)
# `true` takes the place of cuclinic, which the judge only asks whether there is a GPU.
add_test(NAME stand-in/guesses COMMAND ${PROJECT_SOURCE_DIR}/tests/programs/harness/judge.sh
         true gpu ${source} ${CMAKE_CURRENT_SOURCE_DIR}/guesses.sh)
set_tests_properties(stand-in/build PROPERTIES FIXTURES_SETUP stand-in)
set_tests_properties(stand-in/guesses PROPERTIES FIXTURES_REQUIRED stand-in)
