/** @file
 *  Source text, findings and diffs as HTML that Doxygen passes through untouched.
 */
#ifndef CUCLINIC_SITE_HTML_H
#define CUCLINIC_SITE_HTML_H

#include <stdio.h>

/** Writes @p length bytes so that neither a browser nor Doxygen sees anything but text. */
void html_text(FILE *out, const char *text, size_t length);

/** Writes a block of code. @p language is as after a fence: "cuda", "diff", "finding"... */
void html_code_block(FILE *out, const char *language, const char *text);

/** One of two files that are shown side by side. */
struct side {
    const char *heading;
    int marked_line; /**< the finding's line, or 0 */
};

/** Writes a table of two files. @p diff is a unified diff with one hunk that holds both whole. */
void html_side_by_side(FILE *out, const char *diff, struct side left, struct side right);

#endif
