/** @file
 *  A breadth-first search.
 */
#ifndef GRAPH_SEARCH_H
#define GRAPH_SEARCH_H

#ifdef __cplusplus
extern "C" {
#endif

/** A directed graph. Its arrays are on the device. */
struct graph {
    int vertices;           /**< numbered from 0 */
    const int *edge_starts; /**< each vertex's first edge, and lastly the number of edges */
    const int *targets;     /**< where each edge leads */
};

/** Sets hops[v] to the fewest edges from @p source to v, or to -1 if there is no path. @p hops is
 *  on the device. */
void count_hops(struct graph network, int source, int *hops);

#ifdef __cplusplus
}
#endif
#endif
