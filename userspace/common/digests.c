// SPDX-License-Identifier: MIT
#include "common/digests.h"

#include <sys/param.h>

#include "common/memory.h"

/* Sorting first cuts the digests into parts of about this many, which fit the fastest cache. */
#define PART_SIZE 1024
#define MAX_PART_BITS 8
#define FINE_BITS 11

static inline bool precedes(const struct digest *a, const struct digest *b)
{
	uint64_t left = digest_prefix(a, 64), right = digest_prefix(b, 64);

	return left != right ? left < right : memcmp(a, b, sizeof(*a)) < 0;
}

unsigned int digest_prefix_bits(size_t values)
{
	unsigned int bits = 1;

	while ((size_t)1 << bits < values)
		bits++;
	return bits;
}

/* Groups by the last @bits of the first @depth bits, and leaves the end of each group in @ends. */
static inline void spread(const struct digest *digests, size_t count, unsigned int depth,
			  unsigned int bits, uint32_t *ends, struct digest *grouped)
{
	size_t mask = ((size_t)1 << bits) - 1;
	uint32_t sum = 0;

	memset(ends, 0, (mask + 1) * sizeof(*ends));
	for (size_t i = 0; i < count; i++)
		ends[digest_prefix(&digests[i], depth) & mask]++;
	for (size_t i = 0; i <= mask; i++) {
		sum += ends[i];
		ends[i] = sum - ends[i];
	}
	for (size_t i = 0; i < count; i++)
		grouped[ends[digest_prefix(&digests[i], depth) & mask]++] = digests[i];
}

static void insertion_sort(const struct digest *digests, size_t count, struct digest *sorted)
{
	for (size_t i = 0; i < count; i++) {
		size_t place = i;

		for (; place && precedes(&digests[i], &sorted[place - 1]); place--)
			sorted[place] = sorted[place - 1];
		sorted[place] = digests[i];
	}
}

void digests_sort(const struct digest *digests, size_t count, struct digest *sorted)
{
	unsigned int bits = MIN(digest_prefix_bits(count / PART_SIZE), MAX_PART_BITS);
	uint32_t ends[1 << MAX_PART_BITS], fine_ends[1 << FINE_BITS], largest = 0;

	spread(digests, count, bits, bits, ends, sorted);
	for (size_t part = 0, start = 0; part < 1U << bits; start = ends[part++])
		largest = MAX(largest, ends[part] - start);

	struct digest *scratch = alloc_resize(NULL, largest, sizeof(*scratch));
	for (size_t part = 0, start = 0; part < 1U << bits; start = ends[part++]) {
		size_t size = ends[part] - start;

		spread(sorted + start, size, bits + FINE_BITS, FINE_BITS, fine_ends, scratch);
		insertion_sort(scratch, size, sorted + start);
	}
	free_wiped(scratch, largest * sizeof(*scratch));
}

bool digests_ascend(const struct digest *digests, size_t count)
{
	for (size_t i = 1; i < count; i++)
		if (!precedes(&digests[i - 1], &digests[i]))
			return false;
	return true;
}

/* All the searches halve in step, so that many reads are under way at once. */
bool digests_find(const struct digest *sorted, size_t stored, const struct digest *wanted,
		  size_t count, uint32_t *positions)
{
	memset(positions, 0, count * sizeof(*positions));
	for (size_t left = stored; left > 1; left -= left / 2)
		for (size_t i = 0; i < count; i++)
			positions[i] +=
				left / 2 * !precedes(&wanted[i], &sorted[positions[i] + left / 2]);
	for (size_t i = 0; i < count; i++)
		if (!stored || memcmp(&wanted[i], &sorted[positions[i]], sizeof(*sorted)))
			return false;
	return true;
}
