/** @file
 *  Small helpers on strings that the catalog's files share.
 */
#ifndef CUCLINIC_LESSON_TEXT_H
#define CUCLINIC_LESSON_TEXT_H

#include <stdbool.h>

/** Like sprintf(), into a new string. */
char *catalog_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** Sets `*error` to a new message, and returns false. */
bool catalog_fail(char **error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** Cuts the white space off both ends of @p text, in place. */
char *catalog_trim(char *text);

/** realloc() that ends the program when memory runs out. */
void *catalog_resize(void *array, int count, unsigned long item_bytes);

#endif
