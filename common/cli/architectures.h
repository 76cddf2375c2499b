/** @file
 *  Choosing the GPU architectures to compile for, so that the program always carries PTX.
 */
#ifndef CUCLINIC_CLI_ARCHITECTURES_H
#define CUCLINIC_CLI_ARCHITECTURES_H

#include "cli/nvcc_line.h"

/** Appends to @p command the architectures that @p line asks for, each with its PTX. */
void add_architectures(struct words *command, const struct nvcc_line *line);

#endif
