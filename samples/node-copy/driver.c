/* Builds an automaton from pieces of a random text. The reference does not use it: it looks for
 * each pattern separately. */
#undef _GNU_SOURCE
#define _GNU_SOURCE /* for memmem() */
#include "lesson.h"
#include "node-copy.h"

#include <stdbool.h>
#include <string.h>

enum { TEXT_LENGTH = 20011, SHORTEST_PATTERN = 3, NO_NODE = -1 };

struct pattern {
    int start, length; /* in the text */
};

/* The first patterns all end at one place, so one node has more matches than there are letters. */
static struct pattern *choose_patterns(int count) {
    struct pattern *patterns = lesson_zeros(count, sizeof *patterns);
    int lengths = LONGEST_PATTERN - SHORTEST_PATTERN + 1;
    for (int p = 0; p < count; p++) {
        bool nested = p < lengths;
        int length = nested ? SHORTEST_PATTERN + p : LONGEST_PATTERN - lesson_random(5);
        int end = nested ? TEXT_LENGTH : length + lesson_random(TEXT_LENGTH - length);
        patterns[p] = (struct pattern){end - length, length};
    }
    return patterns;
}

static int add_node(struct node *nodes, int *node_count) {
    int *next = lesson_zeros(LETTERS, sizeof *next);
    for (int letter = 0; letter < LETTERS; letter++)
        next[letter] = NO_NODE;
    nodes[*node_count].next = next;
    return (*node_count)++;
}

static void add_matches(struct node *node, const int *more, int count) {
    if (count == 0)
        return;
    int *matches = lesson_zeros(node->match_count + count, sizeof *matches);
    for (int m = 0; m < node->match_count; m++)
        matches[m] = node->matches[m];
    memcpy(matches + node->match_count, more, count * sizeof *more);
    node->matches = matches;
    node->match_count += count;
}

/* Breadth first, each node takes its missing steps and its shorter matches from its fallback: the
 * node for the longest proper suffix of the letters that lead to it. */
static void follow_fallbacks(struct node *nodes, int node_count) {
    int *fallback = lesson_zeros(node_count, sizeof *fallback);
    int *queue = lesson_zeros(node_count, sizeof *queue);
    for (int head = 0, tail = 1; head < tail; head++) {
        int at = queue[head];
        for (int letter = 0; letter < LETTERS; letter++) {
            int child = nodes[at].next[letter];
            int shorter = at == 0 ? 0 : nodes[fallback[at]].next[letter];
            if (child == NO_NODE) {
                nodes[at].next[letter] = shorter;
            } else {
                fallback[child] = shorter;
                add_matches(&nodes[child], nodes[shorter].matches, nodes[shorter].match_count);
                queue[tail++] = child;
            }
        }
    }
}

static struct automaton build(const unsigned char *text, const struct pattern *patterns,
                              int count) {
    struct node *nodes = lesson_zeros(count * LONGEST_PATTERN + 1, sizeof *nodes);
    int node_count = 0;
    add_node(nodes, &node_count);
    for (int p = 0; p < count; p++) {
        int at = 0;
        for (int i = 0; i < patterns[p].length; i++) {
            int *step = &nodes[at].next[text[patterns[p].start + i]];
            if (*step == NO_NODE)
                *step = add_node(nodes, &node_count);
            at = *step;
        }
        add_matches(&nodes[at], &p, 1);
    }
    follow_fallbacks(nodes, node_count);
    return (struct automaton){nodes, node_count, count};
}

static int occurrences(const unsigned char *text, struct pattern pattern) {
    const unsigned char *end = text + TEXT_LENGTH, *at = text;
    int count = 0;
    for (; (at = memmem(at, end - at, text + pattern.start, pattern.length)); at++)
        count++;
    return count;
}

static void trial(int pattern_count) {
    unsigned char *text = lesson_zeros(TEXT_LENGTH, 1);
    for (int i = 0; i < TEXT_LENGTH; i++)
        text[i] = (unsigned char)lesson_random(LETTERS);
    struct pattern *patterns = choose_patterns(pattern_count);
    struct automaton automaton = build(text, patterns, pattern_count);
    int *counts = lesson_output(pattern_count, sizeof *counts);
    lesson_start_clock();
    count_matches(automaton, lesson_copy(text), TEXT_LENGTH, counts);
    lesson_stop_clock();

    int *want = lesson_zeros(pattern_count, sizeof *want);
    for (int p = 0; p < pattern_count; p++)
        want[p] = occurrences(text, patterns[p]);
    lesson_expect_ints("counts", counts, want, pattern_count);
}

/* Copying node by node is fine for a small dictionary, and earns a warning for a large one. */
const struct lesson_plan lesson_plan = {
    .trial = trial,
    .size_means = "patterns",
    .max_size = 1000000,
#ifdef LARGE_DICTIONARY
    .size = 2000,
    .lab_sizes = {250, 320, 501},
#else
    .size = 40,
    .lab_sizes = {12, 25, 32},
#endif
};
