# A GPU that cannot run the program. These run under tests/cli/harness.sh.

source_file=$(dirname "${BASH_SOURCE[0]}")/refusals.cu

# refusing CALL ERROR DEVICE ARGUMENTS... runs the program on a stand-in that fails that call.
refusing() {
    STAND_IN_REFUSES="$1 $2" CUCLINIC_DEVICE=$3 LD_PRELOAD="libcuclinic.so libcudart.stand_in.so" \
        LD_LIBRARY_PATH=$STAND_IN ./refusals "${@:4}"
}

stopped_at() {
    err_has "--> refusals.cu:$(grep -nF "// $1" refusals.cu | cut -d: -f1)"
    err_has "$2"
    err_has "--device cpu"
    err_lacks "no findings"
}

ran_on_the_virtual_gpu() {
    out_is 42
    err_has "no findings on the virtual GPU"
}

test_refusals() {
    local no_memory=2 old_driver=35 busy=46 no_device=100 no_code=209 new_ptx=222 no_jit=223
    local timeout=702 not_supported=801
    cp "$source_file" .
    expect 0 cuclinic nvcc refusals.cu -o refusals
    for device in gpu auto; do
        expect 0 refusing nothing 0 $device
        err_has "no findings on a stand-in"
    done

    CUCLINIC_REPLAY_BUDGET=0 expect 0 refusing nothing 0 gpu
    err_has "the replay budget is 0"
    CUCLINIC_REPLAY_BUDGET=unlimited expect 0 refusing nothing 0 gpu
    err_has "kernels were replayed"
    CUCLINIC_REPLAY_BUDGET=lots expect 2 refusing nothing 0 gpu

    for error in $no_code $new_ptx $no_jit; do
        expect 87 refusing cudaLaunchKernel $error gpu
        stopped_at LAUNCH "-arch=native"
        expect 0 refusing cudaFuncGetAttributes $error auto
        ran_on_the_virtual_gpu
        err_has "the GPU cannot run this program"
    done
    expect 87 refusing cudaLaunchKernel $no_memory gpu
    stopped_at LAUNCH "the kernel never ran"
    expect 87 refusing cudaMallocManaged $busy auto
    stopped_at ALLOCATE "wait until the GPU is free"
    expect 87 refusing cudaDeviceSynchronize $timeout gpu
    stopped_at WAIT "less to do"
    expect 87 refusing cudaDeviceSetLimit $busy gpu
    stopped_at LIMIT "refused cudaDeviceSetLimit"

    # An unwrapped call's refusal shows at the next call, or at exit. Other errors are the program's.
    for scene in go_on quit; do
        expect 87 refusing cudaDeviceSetCacheConfig $busy gpu $scene
        stopped_at UNWRAPPED "refused cudaDeviceSetCacheConfig"
    done
    expect 1 refusing cudaDeviceSetCacheConfig $not_supported gpu

    for error in $busy $no_memory; do
        expect 0 refusing cudaFree $error auto
        ran_on_the_virtual_gpu
        err_has "wait until the GPU is free"
        expect 87 refusing cudaFree $error gpu
        err_has "wait until the GPU is free"
    done
    expect 0 refusing cudaGetDeviceProperties $old_driver auto
    ran_on_the_virtual_gpu
    err_has "newer NVIDIA driver"
    expect 0 refusing cudaGetDeviceProperties $no_device auto
    ran_on_the_virtual_gpu
    err_lacks "cannot run"
}

# machine_code CAPABILITY WANTED FLAGS... checks what nvcc would make where that GPU is.
machine_code() {
    STAND_IN_CAPABILITY=$1 LD_LIBRARY_PATH=$STAND_IN_DRIVER \
        expect 0 cuclinic nvcc --dryrun -c kernels.cu "${@:3}"
    local made
    made=$(grep -oE 'kind=(elf|ptx),sm=[0-9]+a?' "$err" | sed 's/kind=//; s/,sm=//' | sort | xargs)
    [[ $made == "$2" ]] || fail "for sm_$1 with '${*:3}' it makes '$made'"
}

test_machine_code() {
    machine_code 90 "elf75 elf90 ptx75"
    machine_code 75 "elf75 ptx75"
    machine_code 90 "elf90 ptx90" -arch=native
    machine_code 89 "elf89 ptx80" -arch=compute_80
    machine_code 86 "elf86 ptx80 ptx90" -gencode arch=compute_80,code=compute_80 \
        -gencode arch=compute_90,code=compute_90
    machine_code 75 "elf80 ptx80" -arch=compute_80
    machine_code 80 "elf90 ptx90" -arch=sm_90
    machine_code 90 "elf90a ptx90a" -arch=sm_90a
    # GPUs that the toolkit does not know.
    machine_code 35 "elf75 ptx75"
    machine_code 250 "elf75 ptx75" -arch=native
}

test_without_jit() {
    cp "$source_file" .
    export CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1
    CUDA_VISIBLE_DEVICES='' expect 0 cuclinic nvcc -arch=compute_75 refusals.cu -o elsewhere
    expect 0 cuclinic run --device auto elsewhere
    ran_on_the_virtual_gpu
    grep -q "the GPU cannot run this program" "$err" || {
        expect 87 cuclinic run --device gpu elsewhere
        err_has "no usable GPU"
        skip "there is no GPU"
    }
    expect 87 cuclinic run --device gpu elsewhere
    err_has "-arch=native"
    err_lacks "no findings"

    expect 0 cuclinic run --device auto refusals.cu
    out_is 42
    err_lacks "the virtual GPU"
}
