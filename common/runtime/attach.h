/** @file
 *  Leading the program's calls to the layer, however the program was linked.
 */
#ifndef CUCLINIC_RUNTIME_ATTACH_H
#define CUCLINIC_RUNTIME_ATTACH_H

#include <stdbool.h>

/** Attaches the layer to the whole program, if it was loaded with the program, and says whether. */
bool attach_begin(void);

/** Attaches the layer to the library that holds @p address, unless that has been done. */
void attach_library_at(const void *address);

/** Stops trusting the record of the heap if a library has been loaded that does not go through the
 *  layer. */
void attach_check_libraries(void);

#endif
