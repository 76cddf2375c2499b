/** @file
 *  The warnings: leaks, and slow or doubtful habits. Each is shown once, when the program ends.
 */
#ifndef CUCLINIC_CHECK_WARNINGS_H
#define CUCLINIC_CHECK_WARNINGS_H

/** Shows the warnings. */
void warnings_report(void);

#endif
