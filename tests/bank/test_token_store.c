// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "bank/database.h"
#include "bank/marks.h"
#include "bank/shelf.h"
#include "bank/sketch.h"
#include "bank/token_store.h"
#include "common/tree.h"
#include "learn/random.h"
#include "support/database.h"
#include "support/shell.h"

#define BATCHES 24
#define LOT_HEIGHT 4
#define LOT_SIZE 10000

static struct db *db;
static struct token_store *store;
static struct tree_node roots[BATCHES];
static struct digest digests[LOT_SIZE];
static bool spent[BATCHES][LOT_SIZE];

static int begin(void **state)
{
	scratch_enter();
	db = database_open(".", database_is_postgres() ? postgres_create_database() : "bank.db",
			   DB_CREATE);
	assert_non_null(db);
	db_begin(db, DB_WRITE);
	store = token_store_new(db, 16 << 20);
	for (int i = 0; i < BATCHES; i++)
		roots[i] = (struct tree_node){ LOT_HEIGHT, { i } };
	return 0;
}

static int end(void **state)
{
	token_store_free(store);
	db_close(db);
	scratch_leave();
	return 0;
}

static void add_digests(uint64_t batch)
{
	static struct digest sorted[LOT_SIZE];

	digests_sort(digests, LOT_SIZE, sorted);
	token_store_add(store, batch, SPAN(sorted));
}

static void add_run(Wire__Payment *payment, uint64_t batch, uint32_t first, uint32_t count)
{
	Wire__TokenRun *run = MESSAGE_NEW(&test_arena, wire__token_run);
	struct tree_node *nodes = ARENA_NEW(&test_arena, struct tree_node, TREE_MAX_CUT);

	run->batch = batch;
	run->nodes = SPAN_AT(nodes, tree_cut(&roots[batch], first, count, nodes) * sizeof(*nodes));
	if (!payment->runs)
		payment->runs = ARENA_NEW(&test_arena, Wire__TokenRun *, 3);
	payment->runs[payment->n_runs++] = run;
	payment->amount += count;
}

static bool spend(uint32_t first, uint32_t count)
{
	Wire__Payment payment = WIRE__PAYMENT__INIT;

	add_run(&payment, 0, first, count);

	bool taken = token_store_spend(store, &payment);
	token_store_flush(store);
	return taken;
}

/* The entry of @digests for one leaf of the first lot. */
static struct digest *digest_of(uint32_t leaf)
{
	struct tree_node node;
	struct digest digest;

	tree_cut(&roots[0], leaf, 1, &node);
	tree_digests(SPAN(node), &digest);
	return memmem(digests, sizeof(digests), &digest, sizeof(digest));
}

static int64_t pages(void)
{
	return db_scalar(db, "SELECT COUNT(*) FROM digest_pages");
}

/* Whether a payment of three random runs is taken must agree with a plain table of flags. */
static bool try_payment(struct token_store *chosen, struct rng *rng)
{
	Wire__Payment payment = WIRE__PAYMENT__INIT;
	static bool after[BATCHES][LOT_SIZE];
	bool expected = true;

	memcpy(after, spent, sizeof(spent));
	for (size_t runs = 1 + rng_below(rng, 3); payment.n_runs < runs;) {
		uint32_t count = 1 + rng_below(rng, 200),
			 first = rng_below(rng, LOT_SIZE - count + 1);
		uint64_t batch = rng_below(rng, BATCHES);

		/* Most are cut to fit a gap, or the batches would jam half full. */
		if (rng_below(rng, 8)) {
			while (after[batch][first] && first + count < LOT_SIZE)
				first++;
			for (uint32_t i = 1; i < count; i++)
				count = after[batch][first + i] ? i : count;
		}
		add_run(&payment, batch, first, count);
		for (uint32_t i = first; i < first + count; i++) {
			expected &= !after[batch][i];
			after[batch][i] = true;
		}
	}
	assert_int_equal(token_store_spend(chosen, &payment), expected);
	if (expected)
		memcpy(spent, after, sizeof(spent));
	return expected;
}

static void add_all_batches(void)
{
	for (int i = 0; i < BATCHES; i++) {
		tree_digests(SPAN(roots[i]), digests);
		add_digests(i);
	}
	assert_int_equal(pages(), BATCHES * (LOT_SIZE / SHELF_PAGE_DIGESTS + 1));
}

static int64_t notes(void)
{
	return db_scalar(db, "SELECT COUNT(*) FROM spend_notes");
}

static void expect_stored_counts(void)
{
	for (int batch = 0; batch < BATCHES; batch++) {
		struct marks marks;
		int unspent = 0;

		for (int i = 0; i < LOT_SIZE; i++)
			unspent += !spent[batch][i];
		assert_true(marks_load(db, &test_arena, batch, &marks));
		assert_int_equal(marks.remaining, unspent);
	}
}

static void tokens_are_spent_once_through_eviction_notes_compaction_and_two_caches(void **state)
{
	/* The second cache has room for one batch. */
	struct token_store *stores[] = { store, token_store_new(db, 100000) };
	size_t taken = 0, compacted = 0, most_notes = 0;
	struct rng rng;

	rng_seed(&rng, 3, 0);
	add_all_batches();
	for (int round = 0; round < 80; round++) {
		bool small = !rng_below(&rng, 8);

		token_store_distrust(stores[small]);
		for (int i = 0; i < (small ? 10 : 30); i++)
			taken += try_payment(stores[small], &rng);
		token_store_flush(stores[small]);
		most_notes = MAX(most_notes, (size_t)notes());
		compacted += token_store_compact(stores[small], 0);
		if (round % 10 == 9)
			marks_settle(db);
		expect_stored_counts();
	}
	assert_in_range(taken, 1000, 2000);
	assert_in_range(compacted, BATCHES, SIZE_MAX);
	assert_in_range(most_notes, 3 * BATCHES, SIZE_MAX);
	for (int second = 0; second < 10; second++)
		marks_settle(db);
	assert_int_equal(notes() + db_scalar(db, "SELECT COUNT(*) FROM spend_chains"), 0);
	expect_stored_counts();
	assert_int_equal(db_commit(db), 0);
	token_store_free(stores[1]);
}

static void spend_from_each(int batches, uint32_t first)
{
	for (int batch = 0; batch < batches; batch++) {
		Wire__Payment payment = WIRE__PAYMENT__INIT;

		add_run(&payment, batch, first, 10);
		assert_true(token_store_spend(store, &payment));
	}
	token_store_flush(store);
}

static void only_a_busy_bank_keeps_notes_and_a_lost_one_is_noticed(void **state)
{
	add_all_batches();
	spend_from_each(3, 0);
	assert_int_equal(notes(), 0);
	spend_from_each(BATCHES, 10);
	spend_from_each(BATCHES, 20);
	assert_int_equal(notes(), 2 * BATCHES);
	token_store_forget(store);
	assert_false(spend(19, 1));
	assert_false(db_failed(db));

	db_run(db, "DELETE FROM spend_notes WHERE previous = 0");
	marks_settle(db);
	assert_int_equal(db_commit(db), -1);
	assert_contains(error_text(), "spent marks of batch");
}

/* They are gone within seconds, so no release's fixture holds any. */
static void notes_as_released_are_read(void **state)
{
	static const uint8_t first[] = { 0x01, 0x00, 0x00, 0x02, 0x01, 0x00 },
			     second[] = { 0x03, 0x00, 0x01 };
	struct marks marks = { 70000, 70000, arena_span(&test_arena, marks_size(70000)) };

	marks_create(db, 5, &marks);
	db_run(db, "INSERT INTO spend_notes VALUES (3, 0, ?1), (9, 3, ?2)", DB_BLOB(SPAN(first)),
	       DB_BLOB(SPAN(second)));
	db_run(db, "INSERT INTO spend_chains VALUES (5, 3, 9, 69997)");
	assert_true(marks_load(db, &test_arena, 5, &marks));
	assert_int_equal(marks.spent.data[0], 1 << 1);
	assert_int_equal(marks.spent.data[256 / 8], 1 << 2);
	assert_int_equal(marks.spent.data[65536 / 8], 1 << 3);
}

static void a_token_that_only_begins_like_a_stored_one_is_refused(void **state)
{
	tree_digests(SPAN(roots[0]), digests);
	digest_of(7)->bytes[15] ^= 1;
	add_digests(0);
	assert_true(pages() > 0);
	assert_false(spend(7, 1));
	assert_false(spend(5, 100));
	assert_true(spend(8, 100));
}

static void a_spent_token_cannot_pass_for_its_twin_after_compaction(void **state)
{
	tree_digests(SPAN(roots[0]), digests);

	struct digest *twin = digest_of(LOT_SIZE - 1);
	*twin = *digest_of(7);
	twin->bytes[15] ^= 1;
	add_digests(0);
	assert_true(spend(7, 1));
	assert_true(spend(10, LOT_SIZE / 2));
	assert_int_equal(token_store_compact(store, 0), 1);
	assert_false(spend(0, 10));
	token_store_forget(store);
	assert_false(spend(0, 10));
	assert_true(spend(0, 7));
	assert_int_equal(pages(), 0);
}

static void a_lost_page_fails_the_transaction(void **state)
{
	tree_digests(SPAN(roots[0]), digests);
	add_digests(0);
	assert_int_equal(db_run(db, "DELETE FROM digest_pages WHERE id = 2"), 1);
	token_store_forget(store);
	assert_false(spend(0, 10));
	assert_int_equal(db_commit(db), -1);
	assert_contains(error_text(), "digests of batch 0 are damaged");
}

static void a_sketch_finds_each_digest_even_in_a_crowded_bucket(void **state)
{
	static struct digest sorted[LOT_SIZE];
	static uint32_t positions[LOT_SIZE];

	for (size_t count = 1; count <= LOT_SIZE; count = count * 3 + 1) {
		tree_digests(SPAN(roots[count % BATCHES]), digests);
		for (size_t i = 0; i < count && i < 100; i++)
			memset(&digests[i], 0xff, 2);
		/* Two with one mark, in neighbouring buckets. */
		if (count > 1)
			memcpy(digests[1].bytes, digests[0].bytes, sizeof(*digests));
		digests[1].bytes[0] = 0xfe;
		digests_sort(digests, count, sorted);

		struct sketch *sketch = sketch_new(sorted, count);
		assert_true(sketch_find(sketch, digests, count, positions));
		for (size_t i = 0; i < count; i++)
			assert_memory_equal(&sorted[positions[i]], &digests[i], sizeof(*digests));
		for (int bit = 0; bit < SKETCH_BITS; bit++) {
			struct digest other = digests[count - 1];

			other.bytes[bit / 8] ^= 1 << bit % 8;
			assert_false(sketch_find(sketch, &other, 1, positions));
		}
		sketch_free(sketch);
	}
}

#define WITH_STORE(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_STORE(tokens_are_spent_once_through_eviction_notes_compaction_and_two_caches),
		WITH_STORE(only_a_busy_bank_keeps_notes_and_a_lost_one_is_noticed),
		WITH_STORE(notes_as_released_are_read),
		WITH_STORE(a_token_that_only_begins_like_a_stored_one_is_refused),
		WITH_STORE(a_spent_token_cannot_pass_for_its_twin_after_compaction),
		WITH_STORE(a_lost_page_fails_the_transaction),
		WITH_STORE(a_sketch_finds_each_digest_even_in_a_crowded_bucket),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
