# Read by find_package(cuclinic): gives cuclinic_check() and the command, cuclinic::cuclinic.
if(CMAKE_VERSION VERSION_LESS 3.25)
    message(FATAL_ERROR "cuclinic needs CMake 3.25 or newer")
endif()
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/cuclinicTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/check.cmake)
