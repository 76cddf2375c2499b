/** @file
 *  Writing text into JSON.
 */
#ifndef CUCLINIC_REPORT_JSON_H
#define CUCLINIC_REPORT_JSON_H

#include <stdio.h>

/** Writes @p text as a quoted JSON string. A byte that is not UTF-8 is taken as Latin-1. */
void json_write_string(FILE *out, const char *text);

#endif
