// SPDX-License-Identifier: MIT
#include "bank/sketch.h"

#include <sys/param.h>

#include "common/memory.h"

/* A digest's bucket gives its first bits, and its mark the last 32 of SKETCH_BITS. */
#define LEAST_BUCKET_BITS (SKETCH_BITS - 32)
#define MOST_MEAN_BUCKET 4
/* A bucket seldom holds more, and that many marks are compared without a branch. */
#define WINDOW 8
#define LOOK_AHEAD 16

struct sketch {
	size_t size;
	unsigned int bits;
	uint32_t *starts; /* of each bucket, and the end of the last */
	uint32_t marks[]; /* with room for a window after the last */
};

struct sketch *sketch_new(const struct digest *sorted, size_t count)
{
	unsigned int bits = MAX(digest_prefix_bits(count / MOST_MEAN_BUCKET), LEAST_BUCKET_BITS);
	size_t buckets = (size_t)1 << bits;
	size_t size = sizeof(struct sketch) + (count + WINDOW + buckets + 1) * sizeof(uint32_t);
	struct sketch *sketch = alloc_zeroed(size, 1);
	uint32_t *starts = sketch->marks + count + WINDOW;
	uint64_t previous = UINT64_MAX;

	*sketch = (struct sketch){ size, bits, starts };
	for (size_t i = 0; i < count; i++) {
		uint64_t prefix = digest_prefix(&sorted[i], SKETCH_BITS);

		if (prefix == previous) {
			free(sketch);
			return NULL;
		}
		sketch->marks[i] = previous = prefix;
		starts[(prefix >> (SKETCH_BITS - bits)) + 1] = i + 1;
	}
	for (size_t i = 1; i <= buckets; i++)
		starts[i] = MAX(starts[i], starts[i - 1]);
	return sketch;
}

void sketch_free(struct sketch *sketch)
{
	free(sketch);
}

size_t sketch_size(const struct sketch *sketch)
{
	return sketch->size;
}

/* Right if just one mark of the window is equal. */
static inline uint32_t guess(const uint32_t *marks, uint32_t start, uint32_t mark)
{
	const uint32_t *window = marks + start;
	uint32_t offset = 0;

	for (uint32_t k = 0; k < WINDOW; k++)
		offset |= k & -(uint32_t)(window[k] == mark);
	return start + offset;
}

/* Halving, so that a TTP that crowds one bucket gains nothing. */
static uint32_t search(const uint32_t *marks, uint32_t start, uint32_t end, uint32_t mark)
{
	for (uint32_t left = end - start; left > 1; left -= left / 2)
		start += mark < marks[start + left / 2] ? 0 : left / 2;
	return start;
}

/* Nearly every read misses the cache, so the loops are shaped to keep many reads under way. */
bool sketch_find(const struct sketch *sketch, const struct digest *wanted, size_t count,
		 uint32_t *positions)
{
	const uint32_t *marks = sketch->marks;

	for (size_t i = 0; i < count; i++)
		positions[i] = sketch->starts[digest_prefix(&wanted[i], sketch->bits)];
	for (size_t i = 0; i < count; i++) {
		uint32_t mark = digest_prefix(&wanted[i], SKETCH_BITS);
		uint32_t end = sketch->starts[digest_prefix(&wanted[i], sketch->bits) + 1];

		if (i + LOOK_AHEAD < count) {
			__builtin_prefetch(&marks[positions[i + LOOK_AHEAD]]);
			__builtin_prefetch(&marks[positions[i + LOOK_AHEAD] + WINDOW - 1]);
		}

		uint32_t at = guess(marks, positions[i], mark);
		if (at >= end || marks[at] != mark)
			at = search(marks, positions[i], end, mark);
		if (at >= end || marks[at] != mark)
			return false;
		positions[i] = at;
	}
	return true;
}
