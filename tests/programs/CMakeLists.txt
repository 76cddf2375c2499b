# The host-side checks, tested from outside: CUDA programs in, findings out.
include(harness/scenarios.cmake)

foreach(topic allocation copies locals shapes lifetime host_order managed stream_order threads
        library_calls launches warnings runtime unchanged thrust limits allowed cooperative
        late_streams)
    add_scenarios(programs/${topic} ${topic}.cu)
endforeach()
# The stand-in has no graphs, arrays or libraries.
foreach(topic graphs textures)
    add_scenarios(programs/${topic} ${topic}.cu DEVICES cpu gpu)
endforeach()
add_scenarios(programs/per_thread per_thread.cu FLAGS --default-stream per-thread)
add_scenarios(programs/shared_places shared_places.cu FLAGS -Xcompiler=-fstack-protector-all)
add_scenarios(programs/shared_places_optimised shared_places.cu FLAGS -O2)
set(old_gcc -ccbin ${PROJECT_SOURCE_DIR}/tests/cli/programs/old-g++)
add_scenarios(programs/old_gcc old_gcc.cu FLAGS ${old_gcc})
add_scenarios(programs/old_gcc_optimised old_gcc.cu
              FLAGS ${old_gcc} -O2 -Xcompiler=-fstack-clash-protection,-fcf-protection)

# CMake may find another toolkit's libraries, so the headers must be this one's.
find_file(CUBLAS_HEADER cublas_v2.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
find_file(CURAND_HEADER curand.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
foreach(topic cublas cublas_results curand)
    if(CUBLAS_HEADER AND CURAND_HEADER)
        add_scenarios(programs/${topic} ${topic}.cu DEVICES cpu gpu
                      FLAGS -lcublas -lcublasLt -lcurand)
    else()
        add_test(NAME programs/${topic}
                 COMMAND ${CMAKE_COMMAND} -E echo "cuBLAS and cuRAND are not installed")
        set_tests_properties(programs/${topic} PROPERTIES SKIP_REGULAR_EXPRESSION "not installed")
    endif()
endforeach()

file(GLOB whole_programs CONFIGURE_DEPENDS whole/*.cu)
add_bundle(programs/whole ${whole_programs})

add_test(NAME programs/report COMMAND ${CMAKE_COMMAND} -DCUCLINIC=$<TARGET_FILE:cuclinic>
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/report -P ${CMAKE_CURRENT_SOURCE_DIR}/report/check.cmake)
