/* SPDX-License-Identifier: MIT */
/*
 * A decision tree grown by Conservative Q-Improvement (Roth, Topin, Jamshidi and Veloso), with a
 * Biased TS bandit in each leaf. The bandits choose; the Q-values decide where the tree splits.
 */
#ifndef LEARN_TIPS_TREE_H
#define LEARN_TIPS_TREE_H

#include "learn/bandit.h"

#define TREE_MAX_NODES 255
#define TREE_MAX_DEPTH 75
/* Evenly spaced thresholds that a leaf tries for each feature. */
#define TREE_CANDIDATES 7

enum tip_feature {
	FEATURE_RATE,
	FEATURE_TIP_ERROR,
	FEATURE_MEAN_TIP_AGE,
	FEATURE_TIP_AGE_DEVIATION,
	/* The age of the tip that a rescue would approve. The paper lacks it. */
	FEATURE_OFFERED_AGE,
	FEATURE_COUNT,
};

enum tip_arm {
	ARM_URTS_2,
	ARM_URTS_3,
	ARM_WALK_LOOSE,
	ARM_WALK_STRICT,
	/* The paper lacks it. */
	ARM_RESCUE,
	ARM_COUNT,
};

enum tree_form {
	TREE_DEFAULT,
	TREE_PAPER,
};

struct tree_params {
	enum tree_form form;
	/* The paper's alpha, gamma, d, H_S, D and trim share. */
	double learning_rate, discount, visit_decay;
	double split_threshold, threshold_decay, trim;
	/* No split gains less than this. */
	double least_gain;
	/* The bandits' batch C, and the batches that they remember (0 for all). */
	unsigned int batch, memory;
	unsigned int max_nodes, max_depth;
};

/* The splits on one feature. A spare column lets the compiler update four at a time. */
struct tree_candidates {
	float thresholds[TREE_CANDIDATES + 1];
	/* The recent share of visits at or below each threshold. */
	float below[TREE_CANDIDATES + 1];
	/* At or below each threshold, and above it. */
	float q[ARM_COUNT][2][TREE_CANDIDATES + 1];
};

struct tree_leaf {
	struct bandit bandit;
	float q[ARM_COUNT];
	struct tree_candidates candidates[FEATURE_COUNT];
};

/* Nodes are named by index. The root is 0, so a leaf has children of 0. */
struct tree_node {
	bool used;
	uint8_t parent, depth, children[2];
	enum tip_feature feature;
	float threshold;
	/* The recent share of its parent's visits. */
	float visits;
};

/* Holds no pointers: assignment makes an independent copy. About 1.6 MB, mostly untouched. */
struct tree {
	struct tree_params params;
	unsigned int node_count, updates;
	double split_threshold;
	struct tree_node nodes[TREE_MAX_NODES];
	struct tree_leaf leaves[TREE_MAX_NODES];
};

struct tree_step {
	float features[FEATURE_COUNT];
	enum tip_arm arm;
	float reward;
};

extern const char *const tip_feature_names[FEATURE_COUNT];
extern const char *const tip_arm_names[ARM_COUNT];

/* For TREE_PAPER, the paper's Table 1. */
struct tree_params tree_default_params(enum tree_form form);

/* A single leaf, or NULL if memory is short. Both results are released with free(). */
struct tree *tree_new(const struct tree_params *params);
struct tree *tree_copy(const struct tree *tree);

unsigned int tree_arm_count(const struct tree *tree);
unsigned int tree_feature_count(const struct tree *tree);

static inline bool tree_is_leaf(const struct tree *tree, unsigned int node)
{
	return !tree->nodes[node].children[0];
}

unsigned int tree_find_leaf(const struct tree *tree, const float features[FEATURE_COUNT]);

/* The arm with the highest posterior mean. */
enum tip_arm tree_favourite(const struct tree *tree, unsigned int leaf);

/* Learns from @step, which led to the state @next, and splits a leaf if that gains enough. */
void tree_update(struct tree *tree, const struct tree_step *step, const float next[FEATURE_COUNT]);

/* The children copy the leaf. Returns false if the tree is at its limit of nodes or depth. */
bool tree_split(struct tree *tree, unsigned int leaf, enum tip_feature feature, float threshold);

/* Starts a leaf's candidate splits afresh from its Q-values. */
void tree_reset_candidates(struct tree *tree, unsigned int index);

/* Collapses pairs of leaves that are seldom visited or, in the default form, that agree. */
void tree_prune(struct tree *tree);

#endif
