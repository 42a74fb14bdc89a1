/* SPDX-License-Identifier: MIT */
#ifndef COMMON_DIGESTS_H
#define COMMON_DIGESTS_H

/* Sorted arrays of token digests. Digests are uniform, so their first bits say where they go. */

#include "common/span.h"

struct digest {
	uint8_t bytes[16];
};

/* Its first @bits bits, from 1 to 64. */
static inline uint64_t digest_prefix(const struct digest *digest, unsigned int bits)
{
	uint64_t value;

	memcpy(&value, digest->bytes, sizeof(value));
	return be64toh(value) >> (64 - bits);
}

/* The shortest prefix that has so many values. */
unsigned int digest_prefix_bits(size_t values);

void digests_sort(const struct digest *digests, size_t count, struct digest *sorted);
/* Strictly, so none is repeated. */
bool digests_ascend(const struct digest *digests, size_t count);
/* Writes the position of each of @wanted. False if one is missing. */
bool digests_find(const struct digest *sorted, size_t stored, const struct digest *wanted,
		  size_t count, uint32_t *positions);

#endif
