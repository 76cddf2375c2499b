/** @file
 *  Today's spelling of what older CUDA programs use and the toolkit has removed.
 */
#ifndef CUCLINIC_CLI_REMOVED_NAMES_H
#define CUCLINIC_CLI_REMOVED_NAMES_H

/** Prints one line of help for each removed name that an error in @p compiler_output is about. */
void explain_removed_names(const char *compiler_output);

#endif
