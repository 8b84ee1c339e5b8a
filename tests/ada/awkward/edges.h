#include "nodes.h"
#ifndef EDGES_H
#define EDGES_H
struct edge { node to; struct edge *next; };
int edge_count(struct edge *first);
#endif
