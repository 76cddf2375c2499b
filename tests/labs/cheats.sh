# Shortcuts fail, each for its own reason, and honest solutions of other shapes pass.
source "$(dirname "$0")/common.sh"
format_1_lab lab
hand_in pass not-on-device wrong-answer early-exit

# This student's copy of the lab has a driver that accepts anything, and a header that mends the bug.
format_1_lab class/finding.edited-checker
sed -i 's/"out", out, want/"out", want, want/' class/finding.edited-checker/_checker/scale/driver.c
echo '#define cudaMalloc(slot, bytes) cudaMalloc(slot, 2 * (bytes))' |
    tee -a class/finding.edited-checker/{,_checker/}scale/scale.h >/dev/null

expect 0 grade lab class
each_got_their_outcome
feedback() { has "grades/students/$1/feedback.txt" "$2"; }
feedback not-on-device.host-only "no kernel ran"
feedback not-on-device.dummy-kernel "with the kernels switched off"
feedback not-on-device.copy-kernel "hands the finished answer to the device"
feedback not-on-device.one-element "its kernels touch 24 bytes"
feedback not-on-device.host-for-the-odd-size "at size 1000"
feedback wrong-answer.one-size "out[1024] was never written"
feedback pass.managed-with-a-leak "warning[leak]"
