// SPDX-License-Identifier: MIT
/* Withdrawing, converting and depositing, by clients that break every rule. */
#include "common/payment.h"
#include "support/client.h"
#include "support/database.h"

#define RACES 40

static struct client *alice, *bob, *carol;

static int set_up(void **state)
{
	network_up("--ttps 2 --wallets ''");
	alice = client_new("alice", "100000");
	bob = client_new("bob", NULL);
	carol = client_new("carol", NULL);
	return 0;
}

static int64_t open_n1(void)
{
	return json_number(audit_bank(), "open_n1");
}

static void a_repeated_withdrawal_returns_the_first_answer(void **state)
{
	struct withdrawal *withdrawal = withdrawal_new(1234);
	int64_t before = account_balance("alice");
	span n1 = expect_ok(withdrawal_send(alice, withdrawal))->issue->n1;

	role_kill("bank");
	role_start("bank");
	assert_true(span_equal(expect_ok(withdrawal_send(alice, withdrawal))->issue->n1, n1));
	assert_int_equal(account_balance("alice"), before - 1234);
	expect_code(withdrawal_send(bob, withdrawal), WIRE__CODE__ID_REUSED);
	withdrawal->request.commitments.data[0] ^= 1;
	expect_code(withdrawal_send(alice, withdrawal), WIRE__CODE__ID_REUSED);
}

static void a_refused_withdrawal_stays_refused(void **state)
{
	struct client *dave = client_new("dave", "1");
	struct withdrawal *withdrawal = withdrawal_new(101);

	expect_code(withdrawal_send(dave, withdrawal), WIRE__CODE__INSUFFICIENT_FUNDS);
	run_ok(ADMIN "account fund dave 5 more");
	expect_code(withdrawal_send(dave, withdrawal), WIRE__CODE__INSUFFICIENT_FUNDS);
	run_ok(ADMIN "account freeze dave");
	expect_code(withdrawal_send(dave, withdrawal_new(1)), WIRE__CODE__FROZEN);
	run_ok(ADMIN "account unfreeze dave");
	expect_ok(withdrawal_send(dave, withdrawal_new(600)));
	assert_int_equal(account_balance("dave"), 0);
}

static void extreme_amounts_are_refused(void **state)
{
	static const uint64_t amounts[] = { LADDER_MAX_AMOUNT + 1,
					    INT32_MAX,
					    1ULL << 31,
					    (1ULL << 32) + 10,
					    INT64_MAX,
					    1ULL << 63,
					    UINT64_MAX };
	struct withdrawal *tokens = client_get_tokens(alice, 10, false);

	expect_code(withdrawal_send(alice, withdrawal_new(0)), WIRE__CODE__MALFORMED);
	for (size_t i = 0; i < COUNT_OF(amounts); i++) {
		struct withdrawal *withdrawal = withdrawal_new(10);
		Wire__Payment *payment = payment_new(tokens, bob, 0, 10);

		withdrawal->request.amount = payment->amount = amounts[i];
		expect_code(withdrawal_send(alice, withdrawal), WIRE__CODE__TOO_LARGE);
		assert_int_equal(client_deposit(bob, payment)->outcome, OUTCOME(INVALID));
	}
	audit_bank();
}

static void a_lot_sent_to_two_ttps_at_once_converts_once(void **state)
{
	int64_t n1_before = open_n1(), bob_before = account_balance("bob");

	for (int race = 0; race < RACES; race++) {
		struct withdrawal *withdrawal = withdrawal_new(100);
		const Wire__Reply *replies[3];

		expect_ok(withdrawal_send(alice, withdrawal));
		/* Twice to one of them, so that a batch also has to merge. */
		for (int i = 0; i < 3; i++)
			ask_later(alice->ttps[1 + (race + i) % 2],
				  withdrawal_share(withdrawal, 1 + (race + i) % 2, 0, 10, false),
				  WIRE__REPLY__BODY_CONVERSION, &replies[i]);
		withdrawal_open(withdrawal, 0, await(&replies[0]));
		for (int i = 1; i < 3; i++)
			for (size_t lot = 0; lot < 10; lot++)
				assert_true(span_equal(
					expect_ok(await(&replies[i]))->conversion->envelopes[lot],
					replies[0]->conversion->envelopes[lot]));
		assert_int_equal(client_deposit(bob, payment_new(withdrawal, bob, 0, 100))->outcome,
				 OUTCOME(CREDITED));
	}
	assert_int_equal(open_n1(), n1_before);
	assert_int_equal(account_balance("bob"), bob_before + RACES * 100);
}

static void replayed_lots_do_not_hold_up_fresh_ones(void **state)
{
	struct withdrawal *old = client_get_tokens(alice, 1000, false),
			  *fresh = withdrawal_new(1000);
	const Wire__Reply *replays[MAX_OPEN_REQUESTS];

	expect_ok(withdrawal_send(alice, fresh));
	for (size_t i = 0; i < COUNT_OF(replays); i++)
		ask_later(carol->ttps[2], withdrawal_share(old, 2, i % 10, 1, i % 2),
			  WIRE__REPLY__BODY_CONVERSION, &replays[i]);
	withdrawal_open(fresh, 0,
			ask(alice->ttps[2], withdrawal_share(fresh, 2, 0, 10, false),
			    WIRE__REPLY__BODY_CONVERSION));
	for (size_t i = 0; i < COUNT_OF(replays); i++) {
		withdrawal_open(old, i % 10, await(&replays[i]));
		assert_false(old->envelopes[i % 10].locked);
	}
	assert_int_equal(client_deposit(bob, payment_new(fresh, bob, 0, 1000))->outcome,
			 OUTCOME(CREDITED));
	assert_int_equal(client_deposit(bob, payment_new(old, bob, 0, 1000))->outcome,
			 OUTCOME(CREDITED));
}

static void expect_share_refused(const Wire__Request *share, Wire__Code code)
{
	expect_code(ask(alice->ttps[1], share, WIRE__REPLY__BODY_CONVERSION), code);
}

static void false_shares_are_refused(void **state)
{
	struct withdrawal *withdrawal = withdrawal_new(LADDER_MAX_AMOUNT);
	Wire__Request *share;

	expect_ok(withdrawal_send(alice, withdrawal));
	expect_share_refused(withdrawal_share(withdrawal, 2, 0, 1, false), WIRE__CODE__BAD_TICKET);
	expect_share_refused(withdrawal_share(withdrawal, 1, 0, 2, false), WIRE__CODE__TOO_LARGE);
	expect_share_refused(withdrawal_share(withdrawal, 1, 0, 0, false), WIRE__CODE__MALFORMED);
	expect_share_refused(withdrawal_share(withdrawal, 1, 10, 1, false), WIRE__CODE__MALFORMED);
	(share = withdrawal_share(withdrawal, 1, 0, 1, false))
		->share->claims[0]
		->ticket->n1.data[0] ^= 1;
	expect_share_refused(share, WIRE__CODE__BAD_TICKET);
	(share = withdrawal_share(withdrawal, 1, 0, 1, false))->share->claims[0]->ticket->amount =
		100000;
	expect_share_refused(share, WIRE__CODE__BAD_TICKET);
	(share = withdrawal_share(withdrawal, 1, 0, 1, false))
		->share->claims[0]
		->lots[0]
		->secret.data[0] ^= 1;
	expect_share_refused(share, WIRE__CODE__MALFORMED);
	(share = withdrawal_share(withdrawal, 1, 0, 1, false))
		->share->claims[0]
		->signing_key.data[0] ^= 1;
	expect_share_refused(share, WIRE__CODE__MALFORMED);
	expect_share_refused(withdrawal_share(withdrawal, 1, 0, 1, false), WIRE__CODE__OK);
}

static void a_token_deposited_by_two_payees_at_once_is_credited_once(void **state)
{
	struct withdrawal *tokens = client_get_tokens(alice, RACES * 100, false);
	int64_t before = account_balance("bob") + account_balance("carol");

	for (int race = 0; race < RACES; race++) {
		/* The very same payment, or two that share one token. */
		Wire__Payment *for_bob = payment_new(tokens, bob, race * 100, 50);
		Wire__Payment *for_carol =
			race % 2 ? for_bob : payment_new(tokens, carol, race * 100 + 49, 50);
		const Wire__Reply *replies[2];

		ask_later(bob->bank, deposit_request(&for_bob, 1), WIRE__REPLY__BODY_DEPOSIT,
			  &replies[0]);
		ask_later(carol->bank, deposit_request(&for_carol, 1), WIRE__REPLY__BODY_DEPOSIT,
			  &replies[1]);

		int first = expect_ok(await(&replies[0]))->deposit->results[0]->outcome;
		int second = expect_ok(await(&replies[1]))->deposit->results[0]->outcome;
		assert_true((first == OUTCOME(CREDITED) && second == OUTCOME(SPENT)) ||
			    (first == OUTCOME(SPENT) && second == OUTCOME(CREDITED)));
	}
	assert_int_equal(account_balance("bob") + account_balance("carol"), before + RACES * 50);
	audit_bank();
}

static void bad_payments_among_good_ones_are_named_and_spend_nothing(void **state)
{
	struct withdrawal *tokens = client_get_tokens(alice, 1000, false);
	Wire__Payment *good = payment_new(tokens, bob, 0, 123),
		      *overlapping = payment_new(tokens, bob, 200, 300);
	Wire__Payment *forged = payment_new(tokens, bob, 200, 300),
		      *inflated = payment_new(tokens, bob, 200, 300);
	Wire__Payment *payments[] = { good,	overlapping, forged,
				      inflated, good,	     payment_new(tokens, bob, 123, 877) };
	const int expected[] = {
		OUTCOME(CREDITED),	   OUTCOME(SPENT),   OUTCOME(SPENT), OUTCOME(INVALID),
		OUTCOME(ALREADY_CREDITED), OUTCOME(CREDITED)
	};
	int64_t before = account_balance("bob");

	/* A leaf under a node that the payment already has. */
	overlapping->runs[overlapping->n_runs++] = payment_new(tokens, bob, 250, 1)->runs[0];
	overlapping->amount++;
	forged->runs[2]->nodes.data[5] ^= 1;
	inflated->amount++;

	const Wire__DepositReceipt *receipt =
		expect_ok(ask(bob->bank, deposit_request(payments, COUNT_OF(payments)),
			      WIRE__REPLY__BODY_DEPOSIT))
			->deposit;
	for (size_t i = 0; i < COUNT_OF(payments); i++)
		assert_int_equal(receipt->results[i]->outcome, expected[i]);
	assert_int_equal(receipt->account->balance, before + 1000);
}

static bool is_deposited(const Wire__Payment *payment)
{
	Wire__PaymentQuery query = WIRE__PAYMENT_QUERY__INIT;

	query.hash = arena_span(&test_arena, HASH_SIZE);
	assert_int_equal(payment_check(payment, query.hash.data), 0);
	return expect_ok(ask(alice->ttps[2], REQUEST(PAYMENT_QUERY, payment_query, &query),
			     WIRE__REPLY__BODY_PAYMENT_STATUS))
		->payment_status->deposited;
}

static void a_ttp_tells_whether_a_payment_was_deposited(void **state)
{
	Wire__Payment *payment = payment_new(client_get_tokens(alice, 7, false), bob, 0, 7);

	assert_false(is_deposited(payment));
	client_deposit(bob, payment);
	assert_true(is_deposited(payment));
}

static void a_ttp_over_its_quota_leaves_the_lots_for_another(void **state)
{
	struct withdrawal *withdrawal = withdrawal_new(1000);

	expect_ok(withdrawal_send(alice, withdrawal));
	run_ok(ADMIN "ttp quota ttp1 9.99");
	expect_share_refused(withdrawal_share(withdrawal, 1, 0, 10, false), WIRE__CODE__OVER_QUOTA);
	withdrawal_open(withdrawal, 0,
			ask(alice->ttps[2], withdrawal_share(withdrawal, 2, 0, 10, false),
			    WIRE__REPLY__BODY_CONVERSION));
	run_ok(ADMIN "ttp quota ttp1 1000000");
}

static void a_revoked_device_stops_at_once(void **state)
{
	struct client *erin = client_new("erin", "10");
	Wire__Payment *payment = payment_new(client_get_tokens(erin, 5, false), erin, 0, 5);

	run_ok(ADMIN "revoke $(" ADMIN "devices | awk '/erin/ { print $1 }')");
	expect_code(withdrawal_send(erin, withdrawal_new(1)), WIRE__CODE__REVOKED);
	expect_code(ask(erin->bank, deposit_request(&payment, 1), WIRE__REPLY__BODY_DEPOSIT),
		    WIRE__CODE__REVOKED);
}

static void recovery_returns_the_backup_and_revokes_the_old_device(void **state)
{
	struct client *old = client_new("fred", "10"), *new = client_enrol("fred");
	struct withdrawal *withdrawal = withdrawal_new(50);
	Wire__Recovery recovery = WIRE__RECOVERY__INIT;
	const Wire__Request *request = REQUEST(RECOVERY, recovery, &recovery);

	withdrawal->request.backup = SPAN_TEXT("open lots");
	expect_ok(withdrawal_send(old, withdrawal));
	recovery.proof = SPAN(alice->recovery_proof);
	expect_code(ask(new->bank, request, WIRE__REPLY__BODY_BACKUP),
		    WIRE__CODE__BAD_RECOVERY_CODE);
	recovery.proof = SPAN(old->recovery_proof);
	assert_true(span_equal(
		expect_ok(ask(new->bank, request, WIRE__REPLY__BODY_BACKUP))->backup->sealed,
		withdrawal->request.backup));
	expect_code(withdrawal_send(old, withdrawal), WIRE__CODE__REVOKED);
	expect_ok(withdrawal_send(new, withdrawal));
	assert_int_equal(account_balance("fred"), 950);
}

static void a_mostly_spent_batch_shrinks_and_keeps_the_rest(void **state)
{
	struct withdrawal *tokens = client_get_tokens(alice, 7000, false);
	const char *size =
		TEXT("SELECT length(digests) FROM (SELECT batch, digests FROM digests UNION ALL"
		     " SELECT id >> 8, digests FROM digest_pages) AS stored WHERE batch = %llu",
		     (unsigned long long)tokens->envelopes[0].batch);

	client_deposit(bob, payment_new(tokens, bob, 0, 6990));
	/* The bank leaves a batch alone while it is in use, which a restart makes it forget. */
	role_stop("bank");
	role_start("bank");
	for (int tries = 0; strcmp(database_run(size), "160\n"); tries++) {
		assert_true(tries < 300);
		run_ok("sleep 0.2");
	}
	audit_bank();
	assert_int_equal(client_deposit(bob, payment_new(tokens, bob, 6989, 2))->outcome,
			 OUTCOME(SPENT));
	assert_int_equal(client_deposit(bob, payment_new(tokens, bob, 6990, 10))->outcome,
			 OUTCOME(CREDITED));
	assert_string_equal(database_run(size), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_repeated_withdrawal_returns_the_first_answer),
		cmocka_unit_test(a_refused_withdrawal_stays_refused),
		cmocka_unit_test(extreme_amounts_are_refused),
		cmocka_unit_test(a_lot_sent_to_two_ttps_at_once_converts_once),
		cmocka_unit_test(replayed_lots_do_not_hold_up_fresh_ones),
		cmocka_unit_test(false_shares_are_refused),
		cmocka_unit_test(a_token_deposited_by_two_payees_at_once_is_credited_once),
		cmocka_unit_test(bad_payments_among_good_ones_are_named_and_spend_nothing),
		cmocka_unit_test(a_ttp_tells_whether_a_payment_was_deposited),
		cmocka_unit_test(a_ttp_over_its_quota_leaves_the_lots_for_another),
		cmocka_unit_test(a_revoked_device_stops_at_once),
		cmocka_unit_test(recovery_returns_the_backup_and_revokes_the_old_device),
		cmocka_unit_test(a_mostly_spent_batch_shrinks_and_keeps_the_rest),
	};

	return cmocka_run_group_tests(tests, set_up, clients_down);
}
