/* SPDX-License-Identifier: MIT */
/*
 * Gumbel noise. Add a draw to each of several scores, and each comes out highest with a chance
 * proportional to exp(score). A walk needs one for every approver, so a draw takes no logarithm:
 * it interpolates between quantiles, to within 0.002, and only the steep ends are computed.
 */
#ifndef LEARN_TIPS_GUMBEL_H
#define LEARN_TIPS_GUMBEL_H

#include <stdint.h>

/* Draws are in fixed point, and lie between -4 and 23. */
#define GUMBEL_ONE (1 << 24)
#define GUMBEL_BINS 1024
#define GUMBEL_STEEP_BINS 8
#define GUMBEL_BIN_WIDTH (UINT32_MAX / GUMBEL_BINS + 1)

/* The quantile at the start of each bin. Filled before main(), and constant from then on. */
extern int32_t gumbel_table[GUMBEL_BINS];

/* The value below which lie @rank in 2^32 of all draws. */
int32_t gumbel_quantile(uint32_t rank) __attribute__((cold, const));

/* Advances Knuth's linear congruential generator at @state, which may start at any value. */
static inline int32_t gumbel_draw(uint64_t *state)
{
	uint32_t rank = (*state = *state * 6364136223846793005 + 1442695040888963407) >> 32;
	uint32_t bin = rank / GUMBEL_BIN_WIDTH;
	uint64_t rise;

	if (bin < GUMBEL_STEEP_BINS || bin >= GUMBEL_BINS - GUMBEL_STEEP_BINS)
		return gumbel_quantile(rank);
	rise = gumbel_table[bin + 1] - gumbel_table[bin];
	return gumbel_table[bin] + (int32_t)(rise * (rank % GUMBEL_BIN_WIDTH) / GUMBEL_BIN_WIDTH);
}

#endif
