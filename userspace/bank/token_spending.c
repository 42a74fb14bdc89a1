// SPDX-License-Identifier: MIT
/* Finds a payment's tokens in their batches, and marks them. */
#include "bank/cached_batch.h"
#include "bank/shelf.h"
#include "bank/token_store.h"
#include "common/tree.h"

/* A false node would need ten or more leaves to pass the sketch, but a false token only one. */
static bool singles_are_on_shelf(struct token_store *store, const struct cached_batch *batch,
				 span nodes)
{
	for (size_t at = 0; at < nodes.len; at += sizeof(struct tree_node)) {
		span node = SPAN_AT(nodes.data + at, sizeof(struct tree_node));
		struct digest digest;
		uint32_t position;

		if (tree_count(node) > 1)
			continue;
		tree_digests(node, &digest);
		if (!sketch_find(batch->sketch, &digest, 1, &position) ||
		    !shelf_has_at(store->db, batch->id, position, &digest))
			return false;
	}
	return true;
}

static bool locate(struct token_store *store, const struct cached_batch *batch, span nodes,
		   size_t count, uint32_t *positions)
{
	tree_digests(nodes, store->scratch);
	if (!batch->sketch)
		return digests_find(batch->digests, batch->marks.stored, store->scratch, count,
				    positions);
	return sketch_find(batch->sketch, store->scratch, count, positions) &&
	       singles_are_on_shelf(store, batch, nodes);
}

/* A token that is named twice is found spent the second time. */
static bool spend_run(struct token_store *store, const Wire__TokenRun *run, size_t count,
		      uint32_t *positions)
{
	struct cached_batch *batch = cached_batch_get(store, run->batch);
	size_t done = 0;

	if (!batch || (int64_t)count > batch->marks.remaining ||
	    !locate(store, batch, run->nodes, count, positions))
		return false;
	for (; done < count; done++) {
		uint8_t *byte = &batch->marks.spent.data[positions[done] / 8],
			bit = 1U << positions[done] % 8;

		if (*byte & bit)
			break;
		*byte |= bit;
	}
	batch->marks.remaining -= done;
	if (done < count)
		cached_batch_unspend(store, batch, positions, done);
	else
		cached_batch_note_spent(store, batch, positions, count);
	return done == count;
}

bool token_store_spend(struct token_store *store, const Wire__Payment *payment)
{
	uint32_t *positions = alloc_resize(NULL, payment->amount, sizeof(*positions)),
		 *end = positions;
	size_t runs = 0;

	for (; runs < payment->n_runs; runs++) {
		size_t count = tree_count(payment->runs[runs]->nodes);

		if (!spend_run(store, payment->runs[runs], count, end))
			break;
		end += count;
	}

	bool whole = runs == payment->n_runs;
	while (!whole && runs--) {
		struct cached_batch *batch = cached_batch_get(store, payment->runs[runs]->batch);
		size_t count = tree_count(payment->runs[runs]->nodes);

		end -= count;
		if (batch)
			cached_batch_unspend(store, batch, end, count);
	}
	free(positions);
	return whole;
}
