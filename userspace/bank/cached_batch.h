/* SPDX-License-Identifier: MIT */
#ifndef BANK_CACHED_BATCH_H
#define BANK_CACHED_BATCH_H

/* The inside of the token store. */

#include <sys/queue.h>

#include "bank/marks.h"
#include "bank/sketch.h"

#define BUCKETS 4093

struct cached_batch {
	uint64_t id;
	/* One or the other. */
	struct sketch *sketch;
	struct digest *digests;
	struct marks marks;
	span note; /* of all that made it dirty, or NO_SPAN if the bitmap is to be written */
	uint64_t epoch; /* in which the bitmap was last known to be current */
	int64_t used_ms;
	bool dirty;
	LIST_ENTRY(cached_batch) in_bucket, in_dirty;
	TAILQ_ENTRY(cached_batch) by_use;
};

struct token_store {
	struct db *db;
	uint64_t capacity, size, epoch;
	LIST_HEAD(, cached_batch) buckets[BUCKETS], dirty;
	TAILQ_HEAD(, cached_batch) by_use; /* least recent first */
	struct digest *scratch; /* MAX_BATCH_TOKENS */
};

/* NULL if the batch has no tokens. Valid until the next call. Overwrites the scratch. */
struct cached_batch *cached_batch_get(struct token_store *store, uint64_t id);
/* Has marks that were just set go to the database with the next flush. */
void cached_batch_note_spent(struct token_store *store, struct cached_batch *batch,
			     const uint32_t *positions, size_t count);
/* Clears marks that this transaction set. */
void cached_batch_unspend(struct token_store *store, struct cached_batch *batch,
			  const uint32_t *positions, size_t count);

#endif
