// JSON must be UTF-8, but file names and compiler output are only bytes.
#include "report/json.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

void json_write_string(FILE *out, const char *text) {
    // The locale is switched for this thread only: the checked program keeps its own.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t previous = uselocale(utf8);
    fputc('"', out);
    for (size_t left = strlen(text); left > 0;) {
        wchar_t letter = 0;
        size_t length = mbrtowc(&letter, text, left, &(mbstate_t){0});
        if (length > left || letter > 0x10ffff || letter < ' ') {
            fprintf(out, "\\u%04x", (unsigned char)*text);
            length = 1;
        } else {
            fprintf(out, "%s%.*s", letter == '"' || letter == '\\' ? "\\" : "", (int)length, text);
        }
        text += length;
        left -= length;
    }
    fputc('"', out);
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
}
