/* SPDX-License-Identifier: MIT */
#ifndef BANK_SKETCH_H
#define BANK_SKETCH_H

/*
 * The first 40 bits of each of a batch's digests: enough to tell where a token is, in six bytes
 * rather than sixteen. A digest that is not in the batch is still found, at most once in 2^22
 * tries.
 */

#include "common/digests.h"

#define SKETCH_BITS 40

struct sketch;

/* NULL if two of them begin with the same SKETCH_BITS. */
struct sketch *sketch_new(const struct digest *sorted, size_t count);
void sketch_free(struct sketch *sketch);
size_t sketch_size(const struct sketch *sketch);
/* Writes the position of each of @wanted. False if one is missing. */
bool sketch_find(const struct sketch *sketch, const struct digest *wanted, size_t count,
		 uint32_t *positions);

#endif
