# The fat binary reader, the PTX reader and the ALU, from inside.
foreach(topic fatbin reader refusals alu)
    add_executable(ptx_${topic}_test ${topic}.c)
    target_include_directories(ptx_${topic}_test PRIVATE ..)
    target_link_libraries(ptx_${topic}_test PRIVATE cuclinic_ptx)
    add_test(NAME ptx/${topic} COMMAND ptx_${topic}_test)
endforeach()
target_link_libraries(ptx_alu_test PRIVATE cuclinic_vgpu m)
set_tests_properties(ptx/alu PROPERTIES SKIP_RETURN_CODE 77)
