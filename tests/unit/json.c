// Any bytes must come out as one valid JSON string.
#include "report/json.h"

#include "expect.h"

#include <string.h>

static bool becomes(const char *text, const char *json) {
    char written[64] = "";
    FILE *out = fmemopen(written, sizeof written, "w");
    json_write_string(out, text);
    fclose(out);
    return strcmp(written, json) == 0;
}

int main(void) {
    EXPECT(becomes("", "\"\""));
    EXPECT(becomes("a \"b\" \\c", "\"a \\\"b\\\" \\\\c\""));
    EXPECT(becomes("one\r\n\ttwo", "\"one\\u000d\\u000a\\u0009two\""));
    EXPECT(becomes("caf\xc3\xa9", "\"caf\xc3\xa9\""));
    EXPECT(becomes("caf\xe9.cu", "\"caf\\u00e9.cu\""));
    EXPECT(becomes("cut \xe2\x82", "\"cut \\u00e2\\u0082\""));
    EXPECT(becomes("\xed\xa0\x80", "\"\\u00ed\\u00a0\\u0080\"")); // a surrogate is not UTF-8
    return 0;
}
