#!/usr/bin/env bash
# A mistake that shows only in the late blocks of a large launch gets the same code at the same line
# on one core and, time after time, on all of them.
#
#   cores.sh RACES_PROGRAM
set -eu
program=$1
if (($(nproc) < 2)); then
    echo "skipped: this needs two cores"
    exit 77
fi
report=$(mktemp)
trap 'rm -f "$report"' EXIT
first_core=$(taskset -cp $$ | sed 's/.*: //; s/[,-].*//')

verdict() {
    CUCLINIC_DEVICE=cpu CUCLINIC_REPORT=$report "$@" >/dev/null 2>&1 || true
    grep -oE '"code": ?"[a-z-]+"|"line": ?[0-9]+' "$report" | xargs
}

for scenario in late_neighbour late_unwritten_neighbour two_late_mistakes; do
    alone=$(verdict taskset -c "$first_core" "$program" $scenario)
    [[ -n $alone ]] || { echo "$scenario: no finding on one core"; exit 1; }
    for _ in {1..10}; do
        together=$(verdict "$program" $scenario)
        [[ $together == "$alone" ]] || { echo "$scenario: $together, but alone $alone"; exit 1; }
    done
done
