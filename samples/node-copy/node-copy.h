/** @file
 *  Finds many patterns in DNA at once, with an Aho-Corasick automaton.
 */
#ifndef NODE_COPY_H
#define NODE_COPY_H

#ifdef __cplusplus
extern "C" {
#endif

/** Text is made of the numbers 0 to LETTERS - 1. No pattern is longer than LONGEST_PATTERN. */
enum { LETTERS = 4, LONGEST_PATTERN = 12 };

/** One state of the automaton. Each list is a block of memory of its own. */
struct node {
    int *next;    /**< for each letter, the index of the node that it leads to */
    int *matches; /**< the patterns that end here; NULL if none does */
    int match_count;
};

/** An automaton on the host. A search starts at nodes[0]. */
struct automaton {
    const struct node *nodes;
    int node_count;
    int pattern_count;
};

/** Sets counts[p] to the number of places where pattern p occurs. Both arrays are on the host. */
void count_matches(struct automaton automaton, const unsigned char *text, int length, int *counts);

#ifdef __cplusplus
}
#endif
#endif
