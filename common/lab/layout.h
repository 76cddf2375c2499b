/** @file
 *  A lab folder. Users keep these, so every later release must open each format.
 *
 *      lab.conf                   the format, and the exercises in order
 *      NAME/                      the student's files, beside task.md and all else that they get
 *      _checker/NAME/             the same as handed out, the driver, hint-1.md, hint-2.md, ...,
 *                                 rubric.conf and, if the solution was measured, solution.conf
 *      _checker/NAME/_hidden/     the files of hidden cases, only in the copy for marking
 *
 *  A check reads nothing in NAME/ but the student's files and what they include. Format 1 has no
 *  rubric.conf: each exercise is NAME.cu, with one case.
 */
#ifndef CUCLINIC_LAB_LAYOUT_H
#define CUCLINIC_LAB_LAYOUT_H

#include "lab/baseline.h"
#include "lesson/catalog.h"

/** The format that this release writes. */
enum { LAB_FORMAT = 2 };

#define LAB_CONF "lab.conf"    /**< marks a folder as a lab */
#define LAB_CHECKER "_checker" /**< visible, so that copying a lab does not lose it */

#define LAB_RUBRIC "rubric.conf"      /**< in an exercise's checker folder */
#define LAB_HIDDEN "_hidden"          /**< likewise */
#define LAB_MARKING_SUFFIX "-marking" /**< ends the name of the copy that has the hidden cases */

/** One exercise of a lab. */
struct exercise {
    char *name;
    char *title;
    char *header;              /**< its file name, or NULL */
    char *code;                /**< of the finding that it is about, or "" */
    char *lesson;              /**< the lesson of the course that explains it, or NULL */
    double points;             /**< for all its cases together */
    int hidden_cases_left_out; /**< not 0 in the students' copy of an exercise that has some */
    struct words files;        /**< that the student writes, as paths within the exercise */
    char *file;                /**< the first and main one, usually NAME.cu */
    char *folder;              /**< the student's, absolute */
    char *checker;             /**< absolute */
    char *start;               /**< the text of the main file as handed out */
    struct rubric rubric;
    struct baseline *baselines; /**< one for each case */
};

/** An open lab. It lasts as long as the command. */
struct lab {
    int count;
    struct exercise *exercises;
    struct words names;      /**< of all its exercises, even those that lab_select() leaves out */
    struct words file_names; /**< likewise, of all the files that students write, with no folder */
};

/** Opens the lab in @p folder, or ends the command saying what is wrong with it. */
struct lab lab_open(const char *folder);

/** Opens the lab that the working folder is in. */
struct lab lab_open_here(void);

/** The exercise that @p word names: its name, its folder or its file. Else ends the command. */
const struct exercise *lab_find(const struct lab *lab, const char *word);

/** Leaves only the exercises that @p words name, which end with NULL. With none, leaves all. */
void lab_select(struct lab *lab, char *const *words);

/** Loads the lessons that @p words name: a lesson or a chapter of the course or, failing that, an
 *  exercise's folder. With no word it is the whole course. Ends the command if one cannot be
 *  loaded.
 */
struct catalog choose_lessons(char *const *words);

/** Fills the empty @p folder with a lab of @p lessons, with or without their hidden cases. */
void lab_create(const char *folder, const struct catalog *lessons, bool with_hidden);

#endif
