#!/usr/bin/env bash
# Holds one device to the recorded results.
# Usage: check.sh CUCLINIC DEVICE NAME PROGRAM [NVCC FLAGS]
set -euo pipefail
cuclinic=$1 device=$2 name=$3 program=$4
shift 4
here=$(dirname "$0")
command=("$cuclinic" run --device "$device" "$here/$program.cu" "$@")

results=$("${command[@]}")
if ! differences=$(diff <(grep -v '^#' "$here/recorded/$name.txt") - <<<"$results"); then
    echo "These cases differ from the hardware (<) on this device (>):"
    grep '^[<>]' <<<"$differences"
    echo "To list a case's operands and results, give part of its text:"
    echo "    ${command[*]} -- 'TEXT'"
    echo "Compare that with the list from --device gpu, or from a commit that passed."
    exit 1
fi
echo "$(wc -l <<<"$results") cases agree with the hardware"
