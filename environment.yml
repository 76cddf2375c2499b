# Everything cuclinic needs, with no root and no GPU:
#   conda env create -f environment.yml && conda activate cuclinic
name: cuclinic
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cccl
  - cuda-profiler-api
  - gcc=14
  - gxx=14
  - binutils
  - cmake>=3.25
  - make
  - diffutils
