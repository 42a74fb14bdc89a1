/* SPDX-License-Identifier: MIT */
/* A set of places in the DAG's ring, searched in order of id. */
#ifndef LEARN_TIPS_SLOT_SET_H
#define LEARN_TIPS_SLOT_SET_H

#include "learn/tips/dag.h"

struct slot_set {
	uint64_t *words;
	uint32_t count;
	/* The ring's capacity less one. */
	uint32_t mask;
	/* No member lies below this, so searches skip the old part of the ring. */
	dag_id floor;
};

/* Inline, since __builtin_popcountll() is a library call on baseline x86-64 and ARMv7. */
static inline uint32_t count_bits(uint64_t word)
{
	word -= word >> 1 & 0x5555555555555555;
	word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
	word = (word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f;
	return word * 0x0101010101010101 >> 56;
}

static inline bool slot_set_has(const struct slot_set *set, dag_id id)
{
	return set->words[(id & set->mask) / 64] >> id % 64 & 1;
}

/* Returns whether that changed the set. */
static inline bool slot_set_put(struct slot_set *set, dag_id id, bool member)
{
	if (slot_set_has(set, id) == member)
		return false;
	set->words[(id & set->mask) / 64] ^= UINT64_C(1) << id % 64;
	set->count += member ? 1 : -1;
	set->floor = id < set->floor ? id : set->floor;
	return true;
}

/* Member number @n, from 0, of those in [from, end); DAG_NONE if there are too few. */
static inline dag_id slot_set_find(const struct slot_set *set, dag_id from, dag_id end, uint32_t n)
{
	for (from = from > set->floor ? from : set->floor; from < end; from = (from | 63) + 1) {
		uint64_t word = set->words[(from & set->mask) / 64] >> from % 64;
		uint32_t members;

		if (!word)
			continue;
		members = count_bits(word);
		if (n >= members) {
			n -= members;
			continue;
		}
		while (n--)
			word &= word - 1;
		from += __builtin_ctzll(word);
		return from < end ? from : DAG_NONE;
	}
	return DAG_NONE;
}

/* All members lie in [from, end). */
static inline void slot_set_raise_floor(struct slot_set *set, dag_id from, dag_id end)
{
	set->floor = slot_set_find(set, from, end, 0);
}

#endif
