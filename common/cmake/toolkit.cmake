# Finds the CUDA toolkit, or says how to get one.
find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE)
    message(FATAL_ERROR
        "cuclinic needs the CUDA toolkit, version 12 or 13, and nvcc was not found.\n"
        "It needs no GPU and no root. From this folder:\n"
        "    conda env create -f environment.yml && conda activate cuclinic\n"
        "If a toolkit is already installed, put its nvcc on PATH or set CUDAToolkit_ROOT.")
endif()
