// SPDX-License-Identifier: MIT
/* What people see and type: text, QR codes, the history and the prompt. */
#include "learn/random.h"
#include "wallets.h"

#define SAMPLED_PAYMENTS 10

static int set_up(void **state)
{
	wallets_up("--ttps 3 --funds 30000", "alice,bob");
	return 0;
}

static void pasted_text_works_and_a_typo_is_caught(void **state)
{
	make_request("bob", "' $10,50 '");
	run_refused("checksum", ALICE "pay \"$(sed 's/.\\(.\\{40\\}\\)$/\\1/' request)\"");
	run_refused("this is REQUEST", BOB "receive request");
	run_refused("cannot write", ALICE "pay request -o missing/payment");
	assert_int_equal(wallet_worth("alice"), 3000000);
	run_ok(ALICE "pay \" $(fold -w 30 request | sed 's/$/\\r/') \" -o payment");
	run_ok("(echo 'Here it is:'; echo; fold -w 60 payment | tr A-Z a-z; echo 'Best, Alice') |"
	       " sed 's/$/\\r/' | " BOB "receive -");
	assert_int_equal(account_balance("bob"), 3001050);
}

static void qr_codes_scan_back(void **state)
{
	run_ok(BOB "request 199.99 --offline --memo 'caf\xc3\xa9' -o request.png");
	run_ok(ALICE "pay \"$(zbarimg -q --raw --nodbus request.png)\" -o payment.png");
	run_refused("zbarimg", BOB "receive payment.png");
	assert_contains(run_ok("zbarimg -q --raw --nodbus payment.png | " BOB "receive -"),
			"$199.99 for \"caf\xc3\xa9\"");
}

/* Each half block becomes one pixel of a bitmap, as a camera would see it. */
static void the_terminal_code_scans_back(void **state)
{
	run_ok(BOB "request 1 --qr >screen && grep PUFCASH screen >shown");
	run_ok("LC_ALL=C; grep -v PUFCASH screen | sed 's/\x1b[^m]*m//g; s/ /a/g; s/\u2580/b/g;"
	       " s/\u2584/c/g; s/\u2588/d/g; s/./&&&&/g; h; y/abcd/0101/; p; p; p; p; x;"
	       " y/abcd/0011/; p; p; p' >rows");
	run_ok("(echo P1 $(head -n 1 rows | tr -d '\\n' | wc -c) $(wc -l <rows); cat rows) >screen.pbm");
	run_ok("zbarimg -q --raw --nodbus screen.pbm | cmp - shown");
}

static void ordinary_payments_fit_one_code(void **state)
{
	struct rng rng;

	rng_seed(&rng, 6, 0);
	for (int i = 0; i < SAMPLED_PAYMENTS; i++) {
		int cents = 1 + rng_below(&rng, 20000);

		make_request("bob", TEXT("%d.%02d %s", cents / 100, cents % 100,
					 i % 2 ? "--offline" : ""));
		run_ok(ALICE "pay request -o sample --json | jq -e .fits_qr");
	}
}

static void a_payment_too_large_for_a_code_goes_to_a_file(void **state)
{
	int64_t before = account_balance("alice");

	run_ok("for i in 1 2 3 4; do " BOB "withdraw 0.99 || exit; done; " BOB "blind 3.96");
	make_request("alice", "3.96");
	assert_contains(run(BOB "pay request -o large.png").err, "too large for one QR code");
	assert_int_equal(run("test -e large.png").status, 1);
	run_ok(ALICE "receive large.txt");
	assert_int_equal(account_balance("alice"), before + 396);
}

static void a_terminal_is_asked_before_paying(void **state)
{
	make_request("bob", "4 --memo pens");

	struct outcome declined = run("echo n | script -qec '" ALICE "pay request' /dev/null");
	assert_int_equal(declined.status, 1);
	assert_contains(declined.out, "Pay $4.00 to bob for \"pens\"?");
	run_refused("has not paid", ALICE "cancel request");
	assert_contains(run_ok("echo y | script -qec '" ALICE "pay request' /dev/null"),
			"Paid $4.00");
}

static void a_memo_stays_text(void **state)
{
	const char *memo = "=1+1\",'); DROP TABLE history; --%s";

	run_refused("control character", BOB "request 1 --memo \"$(printf 'a\\033[2J')\"");
	run_ok("cat >memo <<'END'\n%s\nEND", memo);
	pay("alice", "bob", "0.05 --memo \"$(cat memo)\"");
	assert_string_equal(run_ok(ALICE "history --json | jq -j '.history[-1].memo'"), memo);
	assert_contains(run_ok(BOB "history --limit 1"), memo);
	run_ok(ALICE "history --csv >history.csv");
	assert_string_equal(
		run_ok("sqlite3 :memory: '.import --csv history.csv h'"
		       " 'SELECT amount, name, memo FROM h ORDER BY rowid DESC LIMIT 1'"),
		TEXT("0.05|bob|'%s\n", memo));
	assert_int_equal(run("cat alice/wallet.db* | grep -q 'DROP TABLE'").status, 1);
}

static void the_shell_completes_commands_and_options(void **state)
{
	const char *complete = "bash -c '. " COMPLETION_FILE "; COMP_WORDS=(pufcash \"$@\");"
			       " COMP_CWORD=$#; _pufcash pufcash; echo ${COMPREPLY[*]}' bash";

	assert_string_equal(run_ok("%s -C alice re", complete), "restore request receive refund\n");
	assert_string_equal(run_ok("%s receive --t", complete), "--trust\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pasted_text_works_and_a_typo_is_caught),
		cmocka_unit_test(qr_codes_scan_back),
		cmocka_unit_test(the_terminal_code_scans_back),
		cmocka_unit_test(ordinary_payments_fit_one_code),
		cmocka_unit_test(a_payment_too_large_for_a_code_goes_to_a_file),
		cmocka_unit_test(a_terminal_is_asked_before_paying),
		cmocka_unit_test(a_memo_stays_text),
		cmocka_unit_test(the_shell_completes_commands_and_options),
	};

	return cmocka_run_group_tests(tests, set_up, network_down);
}
