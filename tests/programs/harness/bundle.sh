#!/usr/bin/env bash
# Joins whole programs into one file of scenarios, so that nvcc runs once for all of them.
#
#   bundle.sh OUTPUT FILE...
#
# A .md file is a code's page, with a broken and a fixed example. A .cu file is a pair if it
# mentions FIXED, and otherwise a correct program. Each program gets a namespace of its own.
set -eu
output=$1
shift

# Reads a program. Its includes are already at the top, and its macros must not reach the next one.
enclose() {
    local text
    text=$(grep -v '^#include')
    echo "namespace $1 {"
    echo "$text"
    sed -n 's/^#define \([A-Z_]*\).*/#undef \1/p' <<<"$text"
    echo "}"
}

# The example under a heading. Only the real main() may end without a return, so it becomes void.
example() {
    sed -n "/^## $2\$/,/^\`\`\`\$/p" "$1" | sed '1,/^```cuda$/d; $d; s/^int main/void main/'
}

{
    echo '#include "scenario.h"'
    grep -h '^#include' "$@" | sort -u
    for file in "$@"; do
        name=$(basename "${file%.*}" | tr - _)
        if [[ $file == *.md ]]; then
            example "$file" Broken | enclose "broken_$name"
            example "$file" Fixed | enclose "fixed_$name"
            printf 'PAIR(%s) {\n    fixed ? fixed_%s::main() : broken_%s::main();\n' $name{,,}
        elif grep -q FIXED "$file"; then
            enclose "broken_$name" <"$file"
            cat <(echo '#define FIXED') "$file" | enclose "fixed_$name"
            printf 'PAIR(%s) {\n    exit(fixed ? fixed_%s::main() : broken_%s::main());\n' $name{,,}
        else
            enclose "correct_$name" <"$file"
            printf 'SCENARIO(%s) {\n    exit(correct_%s::main());\n' $name{,}
        fi
        printf '    finish();\n}\n'
    done
} >"$output"
