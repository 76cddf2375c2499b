# A course's own project. install_test.sh puts it beside the sources in tests/cli/programs.
cmake_minimum_required(VERSION 3.25)
project(course LANGUAGES C CXX CUDA)

if(CUCLINIC_URL)
    include(FetchContent)
    FetchContent_Declare(cuclinic GIT_REPOSITORY ${CUCLINIC_URL} GIT_TAG main)
    FetchContent_MakeAvailable(cuclinic)
else()
    find_package(cuclinic 0.1 REQUIRED)
endif()
find_package(CUDAToolkit REQUIRED)

add_library(kernels STATIC kernels.cu)
set_target_properties(kernels PROPERTIES CUDA_ARCHITECTURES 80-real)
cuclinic_check(kernels)

add_executable(lab main.c upload.cpp)
target_link_libraries(lab kernels CUDA::cudart)
cuclinic_check(lab)

# Names that cuclinic's own build uses stay free for the course.
add_custom_target(docs)
add_custom_target(tour)
add_custom_target(benchmark)
