/** @file
 *  Building with the layer: the user's nvcc command line, plus what the layer needs.
 */
#ifndef CUCLINIC_CLI_BUILD_H
#define CUCLINIC_CLI_BUILD_H

#include "cli/nvcc_line.h"

/** How a build ended. */
enum build_result {
    BUILD_DONE,
    BUILD_FAILED,     /**< the compiler or the linker rejected the program */
    BUILD_BAD_OPTION, /**< nvcc rejected its command line */
};

/** The whole nvcc command that builds @p line with the layer. */
struct words build_command(const struct nvcc_line *line);

/** Runs that command. nvcc's messages go to stderr, with help on any removed names. */
enum build_result build(const struct nvcc_line *line);

#endif
