# The report file, the exit status and the two output streams, for a clean source file and for the
# same file as users save it. CMake reads the JSON, so the layer's own code has no say in it.
#
#   cmake -DCUCLINIC=... -DWORK=... -P check.cmake

function(expect what got wanted)
    if(NOT got STREQUAL wanted)
        message(SEND_ERROR "${source} ${mode}: ${what} is '${got}', not '${wanted}'\n${stderr}")
    endif()
endfunction()

function(expect_text what text wanted)
    if(NOT text MATCHES "${wanted}")
        message(SEND_ERROR "${source} ${mode}: ${what} does not match '${wanted}'\n${text}")
    endif()
endfunction()

function(expect_field wanted)
    string(JSON got GET "${report}" ${ARGN})
    expect("${ARGN}" "${got}" "${wanted}")
endfunction()

# Runs the program in a mode. Further arguments are NAME=VALUE for its environment.
macro(run new_mode wanted_status wanted_stdout)
    set(mode ${new_mode})
    file(WRITE ${WORK}/report.jsonl "left from an earlier run\n")
    execute_process(COMMAND ${CMAKE_COMMAND} -E env CUCLINIC_DEVICE=cpu CUCLINIC_REPORT=report.jsonl
                            ${ARGN} ./lab ${mode}
        WORKING_DIRECTORY ${WORK} RESULT_VARIABLE status OUTPUT_VARIABLE stdout
        ERROR_VARIABLE stderr ENCODING NONE)
    file(READ ${WORK}/report.jsonl report)
    expect(status "${status}" ${wanted_status})
    expect(stdout "${stdout}" "${wanted_stdout}")
    expect_text("the closing line" "${stderr}" "cuclinic: [^\n]*virtual GPU[^\n]*\n$")
endmacro()

function(expect_finding severity code line)
    expect_text("the report" "${report}" "^{[^\n]*}\n$")
    expect_field(${severity} severity)
    expect_field(${code} code)
    expect_field(${line} line)
    string(JSON type TYPE "${report}" line)
    expect("the type of line" ${type} NUMBER)
    string(JSON type TYPE "${report}" related)
    expect("the type of related" ${type} ARRAY)
    string(JSON path GET "${report}" file)
    file(REAL_PATH "${path}" path BASE_DIRECTORY ${WORK})
    expect(file "${path}" "${WORK}/${source}")
    string(JSON headline GET "${report}" message)
    string(FIND "${stderr}" "${severity}[${code}]: ${headline}\n" position)
    expect("where stderr has the headline" ${position} 0)
    expect_text(stderr "${stderr}" "more: cuclinic explain ${code}\n")
endfunction()

function(check source text)
    file(WRITE "${WORK}/${source}" "${text}")
    execute_process(COMMAND ${CUCLINIC} nvcc "${source}" -o lab
        WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)

    run(correct 0 "before\nafter 1\n" CUCLINIC_STRICT=1)
    expect("the report" "${report}" "")

    run(host 86 "before\n")
    expect_finding(error device-overrun 17)
    expect_field(13 related 0 line)
    expect_text(stderr "${stderr}" "\n *17 \\| +cudaMemset\\(d, 0, sizeof h \\+ 1\\)")

    run(kernel 86 "before\n")
    expect_finding(error out-of-bounds 6)
    expect_text(stderr "${stderr}" "\n *6 \\| +v\\[index\\] = 1")

    run(leak 0 "before\nafter 1\n")
    expect_finding(warning leak 13)
    run(leak 86 "before\nafter 1\n" CUCLINIC_STRICT=1)
endfunction()

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
file(REAL_PATH ${WORK} WORK)
file(READ ${CMAKE_CURRENT_LIST_DIR}/lab.cu clean)
string(ASCII 239 187 191 byte_order_mark)
string(ASCII 233 latin_1_e_acute)
string(REPLACE "\n" "\r\n" crlf "${clean}")
string(REPLACE "é" "${latin_1_e_acute}" latin_1 "${crlf}")

check(lab.cu "${clean}")
check("week 1 (copy)/my lab.cu" "${byte_order_mark}${crlf}")
check("Zoë/exercício.cu" "${latin_1}")
