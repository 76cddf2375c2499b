/** @file
 *  What a file that is already built has in it.
 */
#ifndef CUCLINIC_CLI_BINARY_H
#define CUCLINIC_CLI_BINARY_H

#include <stdbool.h>

/** readelf's account of a file's kind, its sections and the libraries it needs. The caller frees
 *  it. */
char *binary_describe(const char *path);

/** Whether the program at @p path, which has that @p description, or one of its libraries brings
 *  in the layer. */
bool binary_has_layer(const char *path, const char *description);

#endif
