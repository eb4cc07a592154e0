/* Minimum-cost circulation, on arcs that have a lower bound and no upper one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t from;
  uint32_t to;
  int64_t cost; /* not negative; the costs along any path must sum to less than 2^62 */
  int64_t least;
  int64_t flow;
} WeftCirculationArc;

/* Sets the flow of every arc. Nodes count from 0. False if no circulation meets the bounds. */
bool weft_circulation_solve(WeftCirculationArc *arcs, uint32_t arc_count, uint32_t node_count);
