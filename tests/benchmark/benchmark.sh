#!/usr/bin/env bash
# Measures the virtual GPU against plain C loops, or on a machine with a GPU the layer against plain
# nvcc, and the virtual GPU against compute-sanitizer.
# Each figure is a median of five runs, unless its heading says otherwise.
#
#   benchmark.sh CUCLINIC NVCC cpu|gpu
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

cuclinic=$1 nvcc=$2
export CUCLINIC_DEVICE=$3
here=$(dirname "$(realpath "$0")")
kernels=(saxpy matmul convolve histogram reduce)
course=(particles transpose blur uncoalesced scan sparse softmax tally compact bodies)
others=(pixels sort stencil scatter)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs a program, which must get the right result with no finding.
once() {
    "$@" 2>"$work/errors" || { echo "failed: $*" >&2; cat "$work/errors" >&2; return 1; }
}

five_times() {
    for _ in 1 2 3 4 5; do
        once "$@"
    done
}

# The median of the numbers that follow the word $1 in the file $2.
median() {
    awk -v word="$1" '{ for (i = 1; i < NF; i++) if ($i == word) print $(i + 1) }' "$2" |
        sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

calculate() {
    awk "BEGIN { print $1 }"
}

timed() {
    local start=$EPOCHREALTIME
    once "$@" >/dev/null
    echo "seconds $(calculate "$EPOCHREALTIME - $start")"
}

against_c() {
    local oclgrind=false product=1
    command -v oclgrind >/dev/null &&
        cc -O2 "$here/opencl.c" -o "$work/opencl" -lOpenCL 2>/dev/null && oclgrind=true
    printf '\nScale 1; Oclgrind once, on 1/64 of the work\n'
    printf '%-10s %9s %9s %9s %12s\n' workload 'ours, ms' 'C, ms' 'ours / C' 'Oclgrind / C'
    for name in "${kernels[@]}"; do
        five_times "$work/checked" "$name" >"$work/$name"
        local loop ratio theirs=skipped
        loop=$(median c "$work/$name") ratio=$(median ratio "$work/$name")
        if $oclgrind; then
            once oclgrind --data-races --uninitialized "$work/opencl" "$name" >"$work/theirs"
            printf -v theirs '%.0f' "$(calculate "$(median device "$work/theirs") / $loop")"
        fi
        printf '%-10s %9.1f %9.1f %9.1f %12s\n' "$name" \
            "$(calculate "$(median device "$work/$name") * 1000")" "$(calculate "$loop * 1000")" \
            "$ratio" "$theirs"
        product=$(calculate "$product * $ratio")
    done
    printf 'geometric mean of ours / C: %.1f\n' "$(calculate "$product ^ (1 / ${#kernels[@]})")"
    $oclgrind || echo "Oclgrind needs the packages oclgrind and ocl-icd-opencl-dev."
}

# course_kernels NAME... prints each one's time, and how it grows at ten times the size.
course_kernels() {
    local product=1 ratio seconds
    printf '\n%-12s %9s %7s %9s %10s %14s %10s %10s\n' kernel 'ours, ms' 'C, ms' 'ours / C' \
        'profile' 'at 10x, each' 'peak, MiB' 'data, MiB'
    for name in "$@"; do
        five_times "$work/course" "$name" >"$work/$name"
        CUCLINIC_PROFILE=1 five_times "$work/course" "$name" >"$work/profiled"
        five_times "$work/course" "$name" 10 >"$work/large"
        ratio=$(median ratio "$work/$name") seconds=$(median device "$work/$name")
        printf '%-12s %9.1f %7.1f %9.1f %9.1fx %13.2fx %10d %10d\n' "$name" \
            "$(calculate "$seconds * 1000")" "$(calculate "$(median c "$work/$name") * 1000")" \
            "$ratio" "$(calculate "$(median device "$work/profiled") / $seconds")" \
            "$(calculate "$(median device "$work/large") / $seconds / 10")" \
            "$(median peak "$work/large")" "$(median data "$work/large")"
        product=$(calculate "$product * $ratio")
    done
    printf 'geometric mean of ours / C: %.1f\n' "$(calculate "$product ^ (1 / $#)")"
}

timing_loop() {
    five_times "$work/course" blur-200 >"$work/loop"
    printf '\n200 launches of blur take %.2f times as long as one\n' \
        "$(calculate "$(median device "$work/loop") / $(median device "$work/blur")")"
}

growth() {
    printf '\nLarger inputs\n%-10s %6s %22s %10s %16s\n' \
        workload work 'time per unit of work' 'peak, MiB' 'device data, MiB'
    for name in "${kernels[@]}"; do
        local scale=10 factor=10
        [[ $name == matmul ]] && scale=3 factor=27
        five_times "$work/checked" "$name" $scale >"$work/large"
        printf '%-10s %5dx %21.2fx %10d %16d\n' "$name" $factor \
            "$(calculate "$(median device "$work/large") / $(median device "$work/$name") / $factor")" \
            "$(median peak "$work/large")" "$(median data "$work/large")"
    done
}

history() {
    "$cuclinic" nvcc -O2 "$here/history.cu" -o "$work/history"
    printf '\nLong histories\n'
    for job in 'launches 100000' 'launches 1000000' 'allocations 10000' 'allocations 100000'; do
        read -r name count <<<"$job"
        five_times "$work/history" "$name" "$count" >"$work/each"
        printf '%7d %-12s %6.2f us each\n' "$count" "$name" "$(median each "$work/each")"
    done
}

turnaround() {
    for _ in 1 2 3 4 5; do
        timed "$nvcc" "$here/history.cu" -o "$work/unused" >>"$work/nvcc"
        timed "$cuclinic" run --device cpu "$here/history.cu" -- launches 1 >>"$work/run"
    done
    local alone ours
    alone=$(median seconds "$work/nvcc") ours=$(median seconds "$work/run")
    printf '\nA small program: nvcc builds it in %.2f s, cuclinic run takes %.2f s (%.2fx)\n' \
        "$alone" "$ours" "$(calculate "$ours / $alone")"
}

against_plain() {
    "$nvcc" -O2 "$here/workloads.cu" -o "$work/plain"
    printf '\nScale 4, launches at scale 1; with replay, and compute-sanitizer (memcheck), once\n'
    printf '%-10s %10s %14s %18s %12s %17s\n' workload 'plain, us' 'no replay, us' \
        'no replay / plain' 'replay, us' 'memcheck / plain'
    for name in "${kernels[@]}" launches; do
        local scale=4 plain ours theirs=skipped
        [[ $name == launches ]] && scale=1
        for _ in 1 2 3 4 5; do
            once "$work/plain" "$name" $scale >>"$work/$name.plain"
            CUCLINIC_REPLAY_BUDGET=0 once "$work/checked" "$name" $scale >>"$work/$name"
        done
        once "$work/checked" "$name" $scale >"$work/replayed"
        plain=$(median device "$work/$name.plain") ours=$(median device "$work/$name")
        if command -v compute-sanitizer >/dev/null; then
            once compute-sanitizer "$work/plain" "$name" $scale >"$work/theirs"
            printf -v theirs '%.1f' "$(calculate "$(median device "$work/theirs") / $plain")"
        fi
        printf '%-10s %10.0f %14.0f %18.2f %12.0f %17s\n' "$name" "$(calculate "$plain * 1e6")" \
            "$(calculate "$ours * 1e6")" "$(calculate "$ours / $plain")" \
            "$(calculate "$(median device "$work/replayed") * 1e6")" "$theirs"
    done
}

# milliseconds COMMAND... prints how long a program of course.cu took over its kernels.
milliseconds() {
    once "$@" >"$work/one"
    calculate "$(median device "$work/one") * 1000"
}

# Kernels are loaded before the clock starts, so that compute-sanitizer's patching is not counted.
against_sanitizer() {
    local cores product=1 ours theirs all tool
    cores=$(taskset -cp $$ | sed 's/.*: //; s/[,-].*//')
    cores=$cores,$((cores + 1))
    "$nvcc" -O2 -arch=native "$here/course.cu" -o "$work/course-plain"
    printf '\nCourse kernels, ms: ours on two cores; replay and compute-sanitizer once\n'
    printf '%-12s %8s %8s %9s %9s %9s %9s %11s\n' kernel virtual replay memcheck racecheck \
        initcheck synccheck 'all / ours'
    for name in "$@"; do
        CUCLINIC_DEVICE=cpu five_times taskset -c "$cores" "$work/course" "$name" >"$work/$name"
        ours=$(calculate "$(median device "$work/$name") * 1000") all=0
        printf '%-12s %8.1f %8.1f' "$name" "$ours" \
            "$(milliseconds taskset -c "$cores" "$work/course" "$name")"
        for tool in memcheck racecheck initcheck synccheck; do
            theirs=$(CUDA_MODULE_LOADING=EAGER milliseconds compute-sanitizer --tool $tool \
                "$work/course-plain" "$name")
            all=$(calculate "$all + $theirs")
            printf ' %9.1f' "$theirs"
        done
        printf ' %11.1f\n' "$(calculate "$all / $ours")"
        product=$(calculate "$product * $all / $ours")
    done
    printf 'geometric mean of all four / ours: %.1f\n' "$(calculate "$product ^ (1 / $#)")"
}

"$cuclinic" nvcc -O2 "$here/workloads.cu" -o "$work/checked"
"$cuclinic" nvcc -O2 "$here/course.cu" -o "$work/course"
echo "$(nproc) cores of$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2)"
if [[ $CUCLINIC_DEVICE == gpu ]]; then
    once "$work/checked" saxpy >/dev/null
    nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
    against_plain
    if command -v compute-sanitizer >/dev/null; then
        against_sanitizer "${course[@]}" "${others[@]}"
    fi
else
    course_kernels "${course[@]}"
    course_kernels "${others[@]}"
    timing_loop
    against_c
    growth
    history
    turnaround
fi
