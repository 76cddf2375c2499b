#!/usr/bin/env bash
# Every code has a page that `cuclinic explain` prints and a row in the table of codes, and the
# row agrees with the marks in the page's broken example. codes/examples holds those to real runs.
#
#   pages.sh CUCLINIC DOCS_FOLDER
set -u
cuclinic=$1 docs=$2
faults=0

fault() {
    echo "$code: $1"
    ((++faults))
}

# "yes" if the page marks its own code on a line that is not only for the device $1.
marked_without() {
    grep -F "// ${severity}[$code]" "$page" | grep -qvF "($1)" && echo yes || echo no
}

check_code() {
    page=$docs/codes/$code.md
    [[ -f $page ]] || { fault "has no page"; return; }
    [[ $(grep '^##\? ' "$page" | tr '\n' ' ') == "# $code ## Why ## Broken ## Fixed " ]] ||
        fault "its headings are not its name, Why, Broken and Fixed"
    grep -q '.\{81\}' "$page" && fault "a line is too long for a terminal"
    "$cuclinic" explain "$code" | grep -qF "// ${severity}[$code]" ||
        fault "explain does not show an example marked ${severity}[$code]"
    local virtual real
    virtual=$(marked_without real) real=$(marked_without virtual)
    grep -q "^| \[$code\](codes/$code.md) | $severity | [^|]* | ${virtual}[^|]* | ${real}[^|]* |" \
        "$docs/codes.md" || fault "its row should say $severity, virtual $virtual, real $real"
}

count=0
for code in $("$cuclinic" explain); do
    case $code in
    Errors:) severity=error ;;
    Warnings:) severity=warning ;;
    *) check_code; ((++count)) ;;
    esac
done

code=all
pages=("$docs"/codes/*.md)
((${#pages[@]} == count)) || fault "${#pages[@]} pages for $count codes"
(($(grep -c '^| \[' "$docs/codes.md") == count)) || fault "the table does not have $count rows"
echo "$count codes, $faults faults"
((count > 0 && faults == 0))
