# As a course would write it: separate steps, an archive, and flags that would blind the layer.
NVCC = nvcc
FLAGS = -O3 -gencode arch=compute_80,code=sm_80 -Xcompiler -Wall,-fomit-frame-pointer

lab: main.o upload.o libkernels.a
	$(NVCC) $(FLAGS) -cudart static -Xlinker -s -o $@ main.o upload.o -L. -lkernels -lcudart_static

libkernels.a: kernels.o
	$(NVCC) -lib -o $@ $<

%.o: %.cu
	$(NVCC) $(FLAGS) -Xfatbin -compress-all -c $< -o $@

%.o: %.c
	$(NVCC) $(FLAGS) -c $< -o $@

%.o: %.cpp
	$(NVCC) $(FLAGS) -c $< -o $@
