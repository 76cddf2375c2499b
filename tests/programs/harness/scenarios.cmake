# add_scenarios(NAME SOURCE [VIRTUAL_ONLY] [FLAGS nvcc flags...])
#
# Adds three tests for a file of scenarios: NAME/build compiles it, NAME judges it on the virtual
# GPU, and NAME/gpu judges the same binary on a real one.
function(add_scenarios name source)
    cmake_parse_arguments(PARSE_ARGV 2 arg VIRTUAL_ONLY "" FLAGS)
    set(harness ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set(cuclinic ${PROJECT_BINARY_DIR}/bin/cuclinic)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET name FILENAME program)
    set(program ${CMAKE_CURRENT_BINARY_DIR}/${program})

    add_test(NAME ${name}/build
        COMMAND ${cuclinic} nvcc -I${harness} ${source} -o ${program} ${arg_FLAGS})
    set_tests_properties(${name}/build PROPERTIES FIXTURES_SETUP ${name})

    add_test(NAME ${name} COMMAND ${harness}/judge.sh ${cuclinic} cpu ${source} ${program})
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name})

    if(NOT arg_VIRTUAL_ONLY)
        add_test(NAME ${name}/gpu COMMAND ${harness}/judge.sh ${cuclinic} gpu ${source} ${program})
        set_tests_properties(${name}/gpu PROPERTIES
            FIXTURES_REQUIRED ${name} LABELS gpu SKIP_RETURN_CODE 77)
    endif()
endfunction()

# add_bundle(NAME FILE...)
#
# The same three tests for whole programs or codes' pages, which bundle.sh joins into one file.
function(add_bundle name)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bundle.sh)
    cmake_path(GET name FILENAME stem)
    set(bundle ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cu)
    add_custom_command(OUTPUT ${bundle} COMMAND ${script} ${bundle} ${ARGN}
        DEPENDS ${script} ${ARGN} VERBATIM)
    add_custom_target(bundle_${stem} ALL DEPENDS ${bundle})
    add_scenarios(${name} ${bundle})
endfunction()
