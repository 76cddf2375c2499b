#!/bin/bash
# Runs every lesson, broken and fixed, and prints what was found. Fails if any is not as expected.
#   tour.sh CUCLINIC DESCRIBE_LESSON ROOT PROGRAMS
set -u
source "$(dirname "$0")/lessons.sh"
readonly ROW='%-20s %-50s %-19s %5s  %s\n'

# visit NAME: writes NAME.row, and NAME.fine if both sides are as expected.
visit() {
    local results=$scratch/$1 fine=true mark='' found=none at=- matches=NO
    local scratch=$scratch/$1.scratch
    mkdir "$scratch"

    load "$1" broken "$default_device"
    if [[ $code == none ]]; then
        load "$1" broken cpu
        mark=' *'
    fi
    if build; then
        run
        [[ -n $findings ]] && found=${findings%% *} at=${findings%%$'\n'*} at=${at##*:}
        as_expected || { explain_failure; fine=false; }
    else
        found='did not build' fine=false
    fi
    $fine || mark+=' WRONG'

    load "$1" fixed "$default_device"
    if build; then
        run
        as_expected && matches=yes || explain_failure
    fi

    printf "$ROW" "$1" "$mistake" "$found$mark" "$at" "$matches" >"$results.row"
    $fine && [[ $matches == yes ]] && touch "$results.fine"
}

names=$("$describe" "$root") || exit 1
default_device=cpu device_name="the virtual GPU"
if has_gpu >/dev/null; then
    default_device=gpu device_name="the real GPU"
fi
total=$(wc -w <<<"$names") started=0
echo "Building and running $total lessons, broken and fixed, on $device_name."

# Background jobs of a script ignore Ctrl-C unless they are told otherwise.
for name in $names; do
    ((started++ < $(nproc))) || wait -n
    [[ -t 1 ]] && printf '\r\033[K%d/%d %s' "$started" "$total" "$name"
    (trap - INT && visit "$name") >"$scratch/$name.log" 2>&1 &
done
wait
[[ -t 1 ]] && printf '\r\033[K'

failures=0
for name in $names; do
    [[ -e $scratch/$name.fine ]] && continue
    failures=$((failures + 1))
    printf '\n== %s\n' "$name"
    cat "$scratch/$name.log"
done

printf "\n$ROW" lesson mistake finding line 'fixed matches CPU'
for name in $names; do
    cat "$scratch/$name.row"
done
echo
[[ $default_device == gpu ]] && echo "* Only the virtual GPU can catch this one, so it ran there."
if ((failures > 0)); then
    echo "$failures of $total lessons did not go as expected; their output is above the table."
    exit 1
fi
echo "All $total mistakes were caught, and all $total fixes match the CPU."
echo "To read a lesson: $cuclinic show ${names%%$'\n'*}"
