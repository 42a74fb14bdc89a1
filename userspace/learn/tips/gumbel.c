// SPDX-License-Identifier: MIT
#include "learn/tips/gumbel.h"

#include <math.h>

int32_t gumbel_table[GUMBEL_BINS];

int32_t gumbel_quantile(uint32_t rank)
{
	return -log(-log((rank + 0.5) * 0x1p-32)) * GUMBEL_ONE;
}

__attribute__((constructor)) static void fill_table(void)
{
	for (uint32_t bin = 0; bin < GUMBEL_BINS; bin++)
		gumbel_table[bin] = gumbel_quantile(bin * GUMBEL_BIN_WIDTH);
}
