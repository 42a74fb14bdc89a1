// SPDX-License-Identifier: MIT
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bank/schema.h"
#include "bank/token_store.h"
#include "common/file.h"
#include "common/tree.h"
#include "learn/random.h"
#include "support/shell.h"

#define BATCHES 4
#define LOT_HEIGHT 3
#define LOT_SIZE 1000

static struct db *db;

static int open_db(void **state)
{
	scratch_enter();
	db = db_open_sqlite("test.db", DB_CREATE);
	return !db;
}

static int close_db(void **state)
{
	db_close(db);
	scratch_leave();
	return 0;
}

static void an_error_dooms_its_whole_transaction(void **state)
{
	static const char *const scripts[] = { "CREATE TABLE t (a INTEGER PRIMARY KEY)",
					       "ALTER TABLE t ADD b BLOB" };

	assert_int_equal(db_migrate(db, scripts, 1), 0);
	assert_int_equal(db_migrate(db, scripts, 2), 0);
	assert_int_equal(db_migrate(db, scripts, 1), -1);
	assert_contains(error_text(), "upgrade");

	db_begin(db, DB_WRITE);
	assert_int_equal(db_run(db, "INSERT INTO t VALUES (?1, ?2)", DB_INT(1), DB_BLOB(NO_SPAN)),
			 1);
	assert_int_equal(db_run(db, "INSERT INTO t VALUES (1, NULL)"), 0);
	assert_null(db_row(db, "SELECT a FROM t"));
	assert_int_equal(db_commit(db), -1);
	assert_contains(error_text(), "UNIQUE");

	db_begin(db, DB_READ);
	assert_int_equal(db_scalar(db, "SELECT COUNT(*) + 1 FROM t"), 1);
	assert_int_equal(db_commit(db), 0);
	assert_string_equal(run_ok("stat -c %%a test.db test.db-wal"), "600\n600\n");
}

static struct tree_node roots[BATCHES];
static bool spent[BATCHES][LOT_SIZE];

/* Whether a payment of three random runs is taken must agree with a plain table of flags. */
static bool try_payment(struct token_store *store, struct rng *rng)
{
	Wire__Payment *payment = MESSAGE_NEW(&test_arena, wire__payment);
	bool after[BATCHES][LOT_SIZE], expected = true;

	memcpy(after, spent, sizeof(spent));
	payment->runs = ARENA_NEW(&test_arena, Wire__TokenRun *, 3);
	for (size_t runs = 1 + rng_below(rng, 3); payment->n_runs < runs;) {
		Wire__TokenRun *run = payment->runs[payment->n_runs++] =
			MESSAGE_NEW(&test_arena, wire__token_run);
		struct tree_node *nodes = ARENA_NEW(&test_arena, struct tree_node, TREE_MAX_CUT);
		uint32_t count = 1 + rng_below(rng, 25),
			 first = rng_below(rng, LOT_SIZE - count + 1);

		run->batch = rng_below(rng, BATCHES);
		run->nodes = SPAN_AT(nodes, tree_cut(&roots[run->batch], first, count, nodes) *
						    sizeof(*nodes));
		payment->amount += count;
		for (uint32_t i = first; i < first + count; i++) {
			expected &= !after[run->batch][i];
			after[run->batch][i] = true;
		}
	}
	assert_int_equal(token_store_spend(store, payment), expected);
	if (expected)
		memcpy(spent, after, sizeof(spent));
	return expected;
}

static void tokens_are_spent_once_through_eviction_compaction_and_two_caches(void **state)
{
	/* The first cache has room for one batch. */
	struct token_store *stores[] = { token_store_new(db, 40000), token_store_new(db, 1 << 20) };
	struct digest digests[LOT_SIZE], sorted[LOT_SIZE];
	size_t taken = 0, compacted = 0;
	struct rng rng;

	rng_seed(&rng, 3, 0);
	assert_int_equal(bank_schema_migrate(db), 0);
	db_begin(db, DB_WRITE);
	for (int i = 0; i < BATCHES; i++) {
		roots[i] = (struct tree_node){ LOT_HEIGHT, { i } };
		tree_digests(SPAN(roots[i]), digests);
		digests_sort(digests, LOT_SIZE, sorted);
		token_store_add(stores[0], i, SPAN(sorted));
	}
	for (int round = 0; round < 300; round++) {
		struct token_store *store = stores[rng_below(&rng, 2)];

		token_store_distrust(store);
		for (int i = 0; i < 10; i++)
			taken += try_payment(store, &rng);
		token_store_flush(store);
		compacted += token_store_compact(store, 0);
	}
	assert_int_equal(db_commit(db), 0);
	assert_true(taken > 100 && compacted >= BATCHES);
	token_store_free(stores[0]);
	token_store_free(stores[1]);
}

/* The limit on a file's size raises a fatal signal in the middle of the write. */
static void a_signal_during_a_write_leaves_only_the_old_file(void **state)
{
	int status;

	run_ok("mkdir folder && echo old >folder/file");

	pid_t writer = fork();
	if (!writer) {
		signal(SIGXFSZ, SIG_DFL);
		setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4, 4 });
		_exit(file_write("folder/file", SPAN_TEXT("much longer")));
	}
	assert_int_equal(waitpid(writer, &status, 0), writer);
	assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
	assert_string_equal(run_ok("ls -A folder; cat folder/file"), "file\nold\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(an_error_dooms_its_whole_transaction, open_db,
						close_db),
		cmocka_unit_test_setup_teardown(
			tokens_are_spent_once_through_eviction_compaction_and_two_caches, open_db,
			close_db),
		cmocka_unit_test_setup_teardown(a_signal_during_a_write_leaves_only_the_old_file,
						open_db, close_db),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
