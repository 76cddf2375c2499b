#!/usr/bin/env bash
# The race check agrees with a plain comparison of every pair of accesses, with its filters and
# without, and on one core as on all.
#
#   random_races.sh CUCLINIC [SEEDS]
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$1" nvcc -O1 "$(dirname "$0")/random_races.cu" -o "$work/program"
first_core=$(taskset -cp $$ | sed 's/.*: //; s/[,-].*//')

# Prints what the program expects, and what was found.
verdict() {
    local expected found=none
    expected=$(CUCLINIC_DEVICE=cpu CUCLINIC_FORMAT=short "$@" 2>"$work/err") || found=failure
    grep -qE 'error: .*\[(global|shared)-race\]' "$work/err" && found=race
    echo "$expected $found"
}

races=0 clean=0
for seed in $(seq "${2:-100}"); do
    usual=$(verdict "$work/program" "$seed")
    for other in "$(verdict "$work/program" "$seed" history)" \
        "$(verdict taskset -c "$first_core" "$work/program" "$seed")"; do
        [[ $other == "$usual" ]] || { echo "seed $seed: $usual, but also $other"; exit 1; }
    done
    case $usual in
    "race race") races=$((races + 1)) ;;
    "none none") clean=$((clean + 1)) ;;
    unsure*) ;;
    *) echo "seed $seed: expected and found: $usual"; cat "$work/err"; exit 1 ;;
    esac
done
echo "$races with a race, $clean without"
((races >= 10 && clean >= 10))
