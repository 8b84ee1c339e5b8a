/* This header and edges.h refer to each other. */
#ifndef NODES_H
#define NODES_H
struct edge;
typedef struct node { struct edge *first; int (*weigh)(struct node); int system, interfaces, Node; } node;
#include "edges.h"
int node_degree(const node *of, struct edge ignored);
#endif
