#!/bin/bash
# Tests the main() that lessons share, on an exercise that misbehaves in several ways.
#   driver_test.sh HOST_EXERCISE
set -u
program=$1
file=$(mktemp)
trap 'rm -f "$file"' EXIT

fail() {
    echo "line ${BASH_LINENO[-2]}: $1"
    exit 1
}

# expect BEHAVIOUR STATUS TEXT OPTIONS...
expect() {
    local output
    output=$(EXERCISE=$1 "$program" "${@:4}" 2>&1)
    [[ $? == "$2" && $output == *"$3"* ]] || fail "wanted status $2 and '$3', got: $output"
}

# expect_verdict BEHAVIOUR FIRST_LINE
expect_verdict() {
    echo secret >"$file"
    EXERCISE=$1 "$program" --lab --verdict "$file" >/dev/null
    [[ $(head -n 1 "$file") == "$2" ]] || fail "the verdict is '$(cat "$file")'"
}

expect right 0 'match: 10 values agree with the CPU (values 10, seed 1)'
expect right 0 '(values 50, seed 9)' --size 50 --seed 9
expect right 0 $'7\n33\n16' --lab-sizes
expect right 0 'the median of 5' --time
expect idle 1 'mismatch: out[0] was never written'
expect erase-input 1 'mismatch: out[0] is 0,'
expect nan 1 'mismatch: out[3] is nan'
expect wrong-when-large 1 'mismatch: out[20] is -1' --lab
expect compare-nothing 2 'compared nothing'
for size in 0 101 -1 12x ''; do
    expect right 2 '--size takes a number from 1 to 100' --size "$size"
done
expect right 2 'options:' stray
expect right 2 'token' --verdict "$file"

expect_verdict right 'secret pass'
expect_verdict wrong-when-large 'secret fail'
expect_verdict exit ''

first_input() { "$program" "$@" | head -n 1; }
[[ $(first_input) == "$(first_input --seed 1)" ]] || fail "one seed gave two inputs"
[[ $(first_input) != "$(first_input --seed 2)" ]] || fail "two seeds gave one input"
[[ $("$program" --lab) != "$("$program" --lab)" ]] || fail "a lab reused its inputs"

"$program" --record "$file" >/dev/null
lines=$'size 10\ninput 40\nfloat 10 1e-06'
[[ $(head -n 3 "$file") == "$lines" && $(tail -n +4 "$file" | wc -c) == 40 ]] ||
    fail "the record is not three lines and ten floats"
