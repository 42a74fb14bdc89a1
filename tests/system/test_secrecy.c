// SPDX-License-Identifier: MIT
/* Reads all that the bank stored and logged, as a thief or a curious operator would. */
#include <stdio.h>

#include "common/file.h"
#include "common/text.h"
#include "support/client.h"
#include "support/database.h"
#include "support/money.h"

#define WITHDRAWAL_TABLES \
	" accounts entries transfers devices labelled_records wallets withdrawals "
/* Any shared run of this many bytes would serve as an identifier. */
#define WINDOW 8
#define RECORD_HEADER_SIZE 20

static struct client *carol;
static struct withdrawal *carols[2];
static span stored;

struct blobs {
	span *items;
	size_t count;
};

static span read_all(const char *pattern)
{
	span all = { 0 };

	run_ok("cat %s >everything", pattern);
	assert_int_equal(file_read(&test_arena, "everything", 1 << 30, &all), 0);
	return all;
}

static int set_up(void **state)
{
	network_up("--ttps 3 --funds 500");
	carol = client_new("carol", "100");
	carols[0] = client_get_tokens(carol, 1234, false);
	carols[1] = client_get_tokens(carol, 120, true);
	assert_int_equal(client_deposit(carol, payment_new(carols[0], carol, 0, 150))->outcome,
			 OUTCOME(CREDITED));
	pay("alice", "bob", 1000);
	pay("bob", "alice", 1);
	run_ok("pufcash -C alice withdraw 100 && pufcash -C alice blind 5 --offline && pufcash -C alice blind 20");
	/* Killed, so that the log of its writes is still there too. */
	role_kill("bank");
	stored = read_all("$(find bank -type f)");
	return 0;
}

/* Every blob in the tables of one side. */
static struct blobs blobs_of(bool withdrawal_side)
{
	char *rest = (char *)run_ok("sqlite3 bank/bank.db .dump");
	struct blobs blobs = { ARENA_NEW(&test_arena, span, strlen(rest) / 3) };

	for (char *line, table[64]; (line = strsep(&rest, "\n"));) {
		if (sscanf(line, "INSERT INTO %63s", table) != 1 ||
		    !strstr(WITHDRAWAL_TABLES, TEXT(" %s ", table)) == withdrawal_side)
			continue;
		while ((line = strstr(line, "X'"))) {
			line += 2;

			const char *hex = strsep(&line, "'");
			span blob = arena_span(&test_arena, strlen(hex) / 2);

			assert_true(!blob.len || !text_parse_hex(hex, blob));
			/* The format and the bitstream, which are the same for every device. */
			if (blob.len == PUF_RECORD_SIZE)
				memset(blob.data, 0, RECORD_HEADER_SIZE);
			blobs.items[blobs.count++] = blob;
		}
	}
	return blobs;
}

/* Padding and the headers of formats are the same for everyone, and name nobody. */
static bool looks_random(const uint8_t *bytes, size_t size)
{
	size_t zeros = 0;

	for (size_t i = 0; i < size; i++)
		zeros += !bytes[i];
	return zeros < size / 4;
}

static int compare_windows(const void *a, const void *b)
{
	return memcmp(a, b, WINDOW);
}

static span sorted_windows(struct blobs blobs)
{
	span windows = arena_span(&test_arena, stored.len * WINDOW);

	windows.len = 0;
	for (const span *blob = blobs.items; blob < blobs.items + blobs.count; blob++)
		for (size_t at = 0; at + WINDOW <= blob->len; at++, windows.len += WINDOW)
			memcpy(windows.data + windows.len, blob->data + at, WINDOW);
	qsort(windows.data, windows.len / WINDOW, WINDOW, compare_windows);
	return windows;
}

static size_t count_shared(span windows, struct blobs blobs)
{
	size_t shared = 0;

	for (const span *blob = blobs.items; blob < blobs.items + blobs.count; blob++)
		for (size_t at = 0; at + WINDOW <= blob->len; at++)
			shared += looks_random(blob->data + at, WINDOW) &&
				  bsearch(blob->data + at, windows.data, windows.len / WINDOW,
					  WINDOW, compare_windows);
	return shared;
}

static void no_identifier_ties_a_withdrawal_to_a_conversion(void **state)
{
	span withdrawals = sorted_windows(blobs_of(true));
	struct blobs conversions = blobs_of(false);

	assert_true(conversions.count > 50);
	assert_int_equal(count_shared(withdrawals, conversions), 0);

	conversions.items[0] = carols[0]->request.id;
	assert_true(count_shared(withdrawals, conversions) > 0);
}

/* How many places hold a token, or a tree node of any height, that has a digest among @live. */
static size_t count_spendable(span bytes, span live)
{
	struct tree_node *nodes = ARENA_NEW(&test_arena, struct tree_node, bytes.len);
	struct digest *digests = ARENA_NEW(&test_arena, struct digest, bytes.len);
	size_t count = 0, found = 0;

	for (size_t at = 0; at + TOKEN_SIZE <= bytes.len; at++)
		if (looks_random(bytes.data + at, TOKEN_SIZE))
			memcpy(nodes[count++].value, bytes.data + at, TOKEN_SIZE);
	for (int height = 0; height < LADDER_RUNGS; height++) {
		tree_digests(SPAN_AT(nodes, count * sizeof(*nodes)), digests);
		for (size_t i = 0; i < count; i++) {
			struct tree_node parent = nodes[i];

			found += !!bsearch(&digests[i], live.data, live.len / sizeof(*digests),
					   sizeof(*digests), compare_windows);
			parent.height = 1;
			tree_cut(&parent, 0, 1, &nodes[i]);
		}
	}
	return found;
}

static void nothing_stored_can_be_spent(void **state)
{
	const char *hex = database_run(
		"SELECT group_concat(hex(digests), '') FROM (SELECT digests FROM digests UNION ALL SELECT digests FROM digest_pages)");
	span live = arena_span(&test_arena, strlen(hex) / 2);

	assert_int_equal(text_parse_hex(TEXT("%.*s", (int)live.len * 2, hex), live), 0);
	qsort(live.data, live.len / sizeof(struct digest), sizeof(struct digest), compare_windows);
	assert_int_equal(count_spendable(stored, live), 0);

	size_t planted = 0;
	for (size_t i = 2; i < carols[0]->lot_count; i++)
		planted += count_spendable(SPAN(carols[0]->envelopes[i].value), live);
	assert_true(planted > 0);
}

static bool is_stored(span bytes)
{
	return memmem(stored.data, stored.len, bytes.data, WINDOW);
}

static void the_bank_holds_no_secret_of_a_lot_and_no_pass(void **state)
{
	for (size_t w = 0; w < COUNT_OF(carols); w++) {
		const struct withdrawal *withdrawal = carols[w];

		assert_true(is_stored(withdrawal->request.id));
		assert_false(is_stored(SPAN(withdrawal->signing_key)));
		for (size_t i = 0; i < withdrawal->lot_count; i++) {
			assert_false(is_stored(SPAN(withdrawal->secrets[i])));
			assert_false(is_stored(SPAN(withdrawal->envelope_keys[i])));
			assert_false(is_stored(
				SPAN_AT(withdrawal->issue->n1.data + i * N1_SIZE, N1_SIZE)));
		}
	}
	for (size_t i = 0; i < carol->passes->n_passes; i++)
		assert_false(is_stored(carol->passes->passes[i]->id));
}

static void logs_name_no_user_amount_or_identifier(void **state)
{
	assert_contains(run_ok("cat bank/log"), "ready");
	assert_string_equal(
		run("grep -E 'alice|bob|carol|[$]|\\b1234\\b|[[:alnum:]+]{16}' bank/log ttp*/log")
			.out,
		"");
}

static void a_ttp_stores_no_tokens(void **state)
{
	assert_string_equal(
		run_ok("ls ttp1 | grep -vxE 'invitation|lock|log|metrics|pid|puf-key|ttp.ini|witness.*|publish.*' || true"),
		"");
	assert_true(read_all("ttp1/witness").len < 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_identifier_ties_a_withdrawal_to_a_conversion),
		cmocka_unit_test(nothing_stored_can_be_spent),
		cmocka_unit_test(the_bank_holds_no_secret_of_a_lot_and_no_pass),
		cmocka_unit_test(logs_name_no_user_amount_or_identifier),
		cmocka_unit_test(a_ttp_stores_no_tokens),
	};

	return cmocka_run_group_tests(tests, set_up, clients_down);
}
