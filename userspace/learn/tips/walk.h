/* SPDX-License-Identifier: MIT */
/* Random walks towards the tips. They see only visible transactions. */
#ifndef LEARN_TIPS_WALK_H
#define LEARN_TIPS_WALK_H

#include "learn/random.h"
#include "learn/tips/dag.h"

/*
 * Uniform over the walk window or, if that is empty, the nearest to it. Until the DAG is as old as
 * the whole window, it is the genesis. The DAG is not empty.
 */
dag_id walk_start(const struct dag *dag, struct rng *rng);

/*
 * Spread out in a young DAG too, never conflicting, and lazy or suspect only if nothing else is
 * left. DAG_NONE if every visible transaction is conflicting.
 */
dag_id walk_start_guarded(const struct dag *dag, struct rng *rng);

/*
 * Steps to each approver with probability proportional to exp(@alpha * weight), until none is
 * left. A @guarded walk passes over conflicting approvers, so it may end short of a tip. @alpha is
 * not negative.
 */
dag_id walk(const struct dag *dag, dag_id start, double alpha, bool guarded, struct rng *rng);

#endif
