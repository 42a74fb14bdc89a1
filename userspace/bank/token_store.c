// SPDX-License-Identifier: MIT
/* Keeps batches in memory and in the database. */
#include "bank/token_store.h"

#include <inttypes.h>

#include "bank/cached_batch.h"
#include "bank/shelf.h"
#include "common/clock.h"

/* Charged to every cached batch, which also bounds how many tiny ones there are. */
#define ENTRY_OVERHEAD 8192
#define COMPACT_AT_ONCE 16
/* Fewer in a commit get no notes, so a quiet bank does not record the order of its deposits. */
#define MANY_BATCHES 16

static uint64_t footprint(const struct cached_batch *batch)
{
	return ENTRY_OVERHEAD + batch->marks.spent.len +
	       (batch->sketch ? sketch_size(batch->sketch) :
				batch->marks.stored * sizeof(struct digest));
}

static void drop_note(struct cached_batch *batch)
{
	free(batch->note.data);
	batch->note = NO_SPAN;
}

static void mark_clean(struct cached_batch *batch)
{
	if (batch->dirty)
		LIST_REMOVE(batch, in_dirty);
	batch->dirty = false;
	drop_note(batch);
}

static void drop(struct token_store *store, struct cached_batch *batch)
{
	mark_clean(batch);
	LIST_REMOVE(batch, in_bucket);
	TAILQ_REMOVE(&store->by_use, batch, by_use);
	store->size -= footprint(batch);
	sketch_free(batch->sketch);
	free(batch->digests);
	free(batch->marks.spent.data);
	free(batch);
}

static void write_bitmap(struct token_store *store, struct cached_batch *batch)
{
	marks_write(store->db, batch->id, &batch->marks);
	mark_clean(batch);
}

static struct cached_batch *insert(struct token_store *store, uint64_t id,
				   const struct digest *digests, size_t count, bool may_sketch)
{
	struct cached_batch *batch = NEW(struct cached_batch);

	batch->id = id;
	batch->marks =
		(struct marks){ count, count,
				SPAN_AT(alloc_zeroed(marks_size(count), 1), marks_size(count)) };
	batch->sketch = may_sketch ? sketch_new(digests, count) : NULL;
	if (!batch->sketch)
		batch->digests = memcpy(alloc_resize(NULL, count, sizeof(*digests)), digests,
					count * sizeof(*digests));
	store->size += footprint(batch);
	for (struct cached_batch *old = TAILQ_FIRST(&store->by_use), *next;
	     old && store->size > store->capacity; old = next) {
		next = TAILQ_NEXT(old, by_use);
		if (old->dirty)
			write_bitmap(store, old);
		drop(store, old);
	}
	batch->epoch = store->epoch;
	LIST_INSERT_HEAD(&store->buckets[id % BUCKETS], batch, in_bucket);
	TAILQ_INSERT_TAIL(&store->by_use, batch, by_use);
	return batch;
}

static struct cached_batch *find_cached(struct token_store *store, uint64_t id)
{
	struct cached_batch *batch;

	LIST_FOREACH(batch, &store->buckets[id % BUCKETS], in_bucket)
		if (batch->id == id)
			break;
	return batch;
}

static bool read_to_scratch(struct token_store *store, uint64_t id, int64_t count, bool *paged)
{
	if (shelf_get(store->db, id, store->scratch, count, paged))
		return true;
	db_fail(store->db, "the digests of batch %" PRIu64 " are damaged", id);
	return false;
}

/* Compaction always shrinks a batch, so an equal count means equal digests. */
static struct cached_batch *load(struct token_store *store, uint64_t id, struct cached_batch *batch)
{
	struct arena arena = { 0 };
	struct marks marks;
	bool found = marks_load(store->db, &arena, id, &marks), paged;

	if (batch && (!found || batch->marks.stored != marks.stored)) {
		drop(store, batch);
		batch = NULL;
	}
	if (found && !batch && read_to_scratch(store, id, marks.stored, &paged))
		batch = insert(store, id, store->scratch, marks.stored, paged);
	if (batch) {
		batch->marks.remaining = marks.remaining;
		memcpy(batch->marks.spent.data, marks.spent.data, marks.spent.len);
		batch->epoch = store->epoch;
	}
	arena_release(&arena);
	return batch;
}

struct cached_batch *cached_batch_get(struct token_store *store, uint64_t id)
{
	struct cached_batch *batch = find_cached(store, id);

	if (!batch || batch->epoch != store->epoch)
		batch = load(store, id, batch);
	if (batch) {
		TAILQ_REMOVE(&store->by_use, batch, by_use);
		TAILQ_INSERT_TAIL(&store->by_use, batch, by_use);
		batch->used_ms = clock_ms();
	}
	return batch;
}

struct token_store *token_store_new(struct db *db, uint64_t cache_bytes)
{
	struct token_store *store = NEW(struct token_store);

	store->db = db;
	store->capacity = cache_bytes;
	store->scratch = alloc_resize(NULL, MAX_BATCH_TOKENS, sizeof(struct digest));
	TAILQ_INIT(&store->by_use);
	return store;
}

void token_store_forget(struct token_store *store)
{
	for (struct cached_batch *batch = TAILQ_FIRST(&store->by_use), *next; batch; batch = next) {
		next = TAILQ_NEXT(batch, by_use);
		drop(store, batch);
	}
}

void token_store_free(struct token_store *store)
{
	if (!store)
		return;
	token_store_forget(store);
	free(store->scratch);
	free(store);
}

void token_store_distrust(struct token_store *store)
{
	store->epoch++;
}

/* Being in pages is the database's record that a batch may be sketched. */
static void add(struct token_store *store, uint64_t id, const struct digest *digests, size_t count,
		bool may_sketch)
{
	if (!count)
		return;

	struct cached_batch *batch =
		insert(store, id, digests, count, may_sketch && count > SHELF_PAGE_DIGESTS);
	shelf_put(store->db, id, digests, count, batch->sketch);
	marks_create(store->db, id, &batch->marks);
}

void token_store_add(struct token_store *store, uint64_t id, span digests)
{
	add(store, id, (const struct digest *)digests.data, digests.len / sizeof(struct digest),
	    true);
}

static void mark_dirty(struct token_store *store, struct cached_batch *batch)
{
	if (!batch->dirty)
		LIST_INSERT_HEAD(&store->dirty, batch, in_dirty);
	batch->dirty = true;
}

void cached_batch_note_spent(struct token_store *store, struct cached_batch *batch,
			     const uint32_t *positions, size_t count)
{
	size_t room = batch->marks.spent.len / 2;

	if (!batch->dirty)
		batch->note.data = alloc_resize(NULL, room, 1);
	if (batch->note.data && batch->note.len + count * MARKS_POSITION_SIZE <= room)
		marks_extend_note(&batch->note, positions, count);
	else
		drop_note(batch);
	mark_dirty(store, batch);
}

void cached_batch_unspend(struct token_store *store, struct cached_batch *batch,
			  const uint32_t *positions, size_t count)
{
	for (size_t i = 0; i < count; i++)
		batch->marks.spent.data[positions[i] / 8] &= ~(1U << positions[i] % 8);
	batch->marks.remaining += count;
	drop_note(batch);
	mark_dirty(store, batch);
}

static void erase(struct token_store *store, struct cached_batch *batch)
{
	shelf_erase(store->db, batch->id);
	marks_erase(store->db, batch->id);
	drop(store, batch);
}

/* Compaction goes by the count that is stored with the bitmap. */
static bool is_sparse(const struct cached_batch *batch)
{
	return batch->marks.remaining * 2 <= batch->marks.stored;
}

void token_store_flush(struct token_store *store)
{
	struct cached_batch *batch, *next;
	size_t count = 0;

	LIST_FOREACH(batch, &store->dirty, in_dirty)
		count++;
	for (batch = LIST_FIRST(&store->dirty); batch; batch = next) {
		next = LIST_NEXT(batch, in_dirty);
		if (!batch->marks.remaining) {
			erase(store, batch);
		} else if (batch->note.len && count >= MANY_BATCHES && !is_sparse(batch)) {
			marks_add_note(store->db, batch->id, batch->note, batch->marks.remaining);
			mark_clean(batch);
		} else {
			write_bitmap(store, batch);
		}
	}
}

static void compact(struct token_store *store, uint64_t id)
{
	struct cached_batch *batch = cached_batch_get(store, id);
	size_t kept = 0;
	bool paged;

	if (!batch || !read_to_scratch(store, id, batch->marks.stored, &paged))
		return;
	for (int64_t i = 0; i < batch->marks.stored; i++)
		if (!(batch->marks.spent.data[i / 8] >> i % 8 & 1))
			store->scratch[kept++] = store->scratch[i];
	erase(store, batch);
	/* In a sketch, a token that is dropped here could pass for a kept one that begins alike. */
	add(store, id, store->scratch, kept, paged);
}

size_t token_store_compact(struct token_store *store, int idle_ms)
{
	struct db_rows *rows =
		db_query(store->db, "SELECT batch FROM unspent WHERE remaining * 2 <= stored");
	uint64_t chosen[COMPACT_AT_ONCE];
	size_t count = 0;

	/* A batch that is being spent now would only have to be rewritten again. */
	while (count < COUNT_OF(chosen) && db_next(rows)) {
		const struct cached_batch *batch = find_cached(store, db_int(rows, 0));

		if (!batch || clock_ms() - batch->used_ms >= idle_ms)
			chosen[count++] = db_int(rows, 0);
	}
	for (size_t i = 0; i < count; i++)
		compact(store, chosen[i]);
	return count;
}
