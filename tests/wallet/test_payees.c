// SPDX-License-Identifier: MIT
/* Payees that lie, hang or vanish, and payments that come twice. */
#include "common/armor.h"
#include "common/server.h"
#include "support/client.h"
#include "wallet/request.h"
#include "wallets.h"

/* Stands at the address of one of Bob's requests, and keeps what it is sent. */
static struct server *impostor;
static struct signer identity;
static Wire__Request__BodyCase awaited;
static struct call *kept_call;

static void serve(void *context, struct call *call)
{
	if (call->request->body_case == awaited) {
		kept_call = call;
		return;
	}
	CALL_ANSWER(call, INQUIRY, inquiry, empty);
	call_finish(call);
}

static int set_up(void **state)
{
	wallets_up("--ttps 2 --funds 1000", "alice,bob,carol");
	run_ok(ALICE "withdraw 100 && " ALICE "blind 100");
	signer_init(&identity, (uint8_t[KEY_SIZE]){ 1 });
	return 0;
}

static void await_call(Wire__Request__BodyCase kind)
{
	awaited = kind;
	event_base_loopexit(test_loop(), &(struct timeval){ 120 });
	for (kept_call = NULL; !kept_call; assert_false(event_base_got_exit(test_loop())))
		event_base_loop(test_loop(), EVLOOP_ONCE);
}

static void send_alice_to_impostor(const char *amount)
{
	Wallet__PaymentRequest *request = make_request("bob", amount);

	impostor = server_open(&(struct server_options){ test_loop(), "127.0.0.1:0", &identity, 4,
							 MAX_WALLET_FRAME, .serve = serve });
	request->address = TEXT("127.0.0.1:%d", server_port(impostor));
	request->link_key = SPAN(identity.public_key);
	armor_save("diverted", NULL, REQUEST_KIND, request);
	run_ok("rm -f said; (" ALICE
	       "pay diverted >saying 2>&1; mv saying said) >/dev/null 2>&1 &");
}

/* Returns with the payment in the file "kept", and Alice waiting for the answer. */
static void start_paying_impostor(const char *amount)
{
	send_alice_to_impostor(amount);
	await_call(WIRE__REQUEST__BODY_DELIVERY);
	armor_save("kept", NULL, PAYMENT_KIND, kept_call->request->delivery);
}

static const char *answer_and_vanish(Wire__Code code)
{
	call_refuse(kept_call, code, "no");
	call_finish(kept_call);
	server_close(impostor);
	run_until_ok("test -e said");
	return run_ok("cat said");
}

static void a_payee_that_says_refused_and_keeps_it_is_paid_once(void **state)
{
	start_paying_impostor("10");
	assert_contains(answer_and_vanish(WIRE__CODE__NOT_ALLOWED), "refused");
	assert_int_equal(held("alice", "n2"), 9000);
	assert_int_equal(held("alice", "in_flight"), 1000);
	run_ok(BOB "receive kept");
	pay("alice", "carol", "10");
	run_refused("deposited", ALICE "cancel request");
	run_refused("deposited", ALICE "cancel diverted");
	assert_int_equal(wallet_worth("alice"), 98000);
	assert_int_equal(account_balance("bob"), 101000);
}

static void a_stuck_payment_holds_up_no_other_and_a_query_settles_it(void **state)
{
	start_paying_impostor("5");
	assert_string_equal(last_state("alice"), "outcome unknown");
	pay("alice", "carol", "6");
	assert_contains(answer_and_vanish(WIRE__CODE__UNAVAILABLE), "unknown");
	run_refused("unknown", ALICE "sync");
	assert_int_equal(held("alice", "in_flight"), 500);
	run_ok(BOB "receive kept && " ALICE "sync");
	assert_int_equal(held("alice", "in_flight"), 0);
	assert_int_equal(wallet_worth("alice"), 96900);
}

static void nothing_leaves_for_a_payee_that_is_down_or_already_paid(void **state)
{
	int64_t before = held("alice", "n2");

	make_request("bob", "1");
	role_stop("bob");
	run_refused("Nothing was paid", ALICE "pay request");
	role_start("bob");
	run_ok(CAROL "pay request");
	run_refused("already been paid", ALICE "pay request");
	assert_int_equal(held("alice", "n2"), before);
}

static void paying_and_receiving_again_count_once(void **state)
{
	int64_t alice = wallet_worth("alice"), bob = account_balance("bob");

	make_request("bob", "2.22");
	run_ok(ALICE "pay request -o one && " ALICE "pay request -o two && cmp one two");
	run_ok(ALICE "pay request");
	assert_contains(run_ok(ALICE "pay request"), "Already paid");
	run_refused("already received", BOB "receive one");
	assert_int_equal(wallet_worth("alice"), alice - 222);
	assert_int_equal(account_balance("bob"), bob + 222);
}

static void a_cancelled_payment_is_worthless_and_is_named_among_good_ones(void **state)
{
	int64_t alice = wallet_worth("alice"), bob = account_balance("bob");

	role_stop("bob");
	for (int i = 1; i <= 3; i++) {
		make_request("bob", TEXT("%d --memo order-%d", i, i));
		run_ok(ALICE "pay request -o payment && " BOB "receive payment --trust");
		if (i != 2)
			continue;
		run_refused("name one", ALICE "cancel");
		assert_contains(run(ALICE "cancel request").err, "identifies you");
		run_refused("was cancelled", ALICE "pay request -o again");
	}
	run_refused("order-2", BOB "deposit");
	assert_int_equal(account_balance("bob"), bob + 400);
	assert_int_equal(held("bob", "pending"), 0);
	run_ok(ALICE "sync");
	assert_int_equal(wallet_worth("alice"), alice - 400);
	role_start("bob");
}

static void a_refund_is_a_payment_back_and_the_wallet_says_what_it_reveals(void **state)
{
	int64_t alice = wallet_worth("alice");

	pay("alice", "bob", "7 --memo lamp");

	const char *id = run_ok(ALICE "history --limit 1 --json | jq -j '.history[0].id'");
	run_refused("only $7.00", ALICE "refund %s 8", id);
	assert_contains(run(ALICE "refund %s -o back", id).err, "identify you");
	assert_contains(run_ok(BOB "pay back"), "Refund: lamp");
	assert_int_equal(wallet_worth("alice"), alice);
}

static void pay_at_once(void)
{
	int64_t carol = wallet_worth("carol"), bob = account_balance("bob");

	run_ok("for i in 1 2 3 4 5; do " BOB "request 2$i -o r$i || exit; done;"
	       "for i in 1 2 3 4 5 5; do " CAROL "pay r$i & all=\"$all $!\"; done;"
	       "for job in $all; do wait $job || exit; done");
	assert_int_equal(wallet_worth("carol"), carol - 11500);
	assert_int_equal(account_balance("bob"), bob + 11500);
}

static void a_request_paid_during_the_inquiry_is_not_called_unpaid(void **state)
{
	int64_t before = held("alice", "n2");

	send_alice_to_impostor("2");
	await_call(WIRE__REQUEST__BODY_INQUIRY);
	run_ok(ALICE "pay diverted -o handed && " BOB "receive handed && " ALICE "sync");

	const char *said = answer_and_vanish(WIRE__CODE__NOT_ALLOWED);
	assert_null(strstr(said, "Nothing was paid"));
	assert_contains(said, "$2.00");
	assert_int_equal(held("alice", "n2"), before - 200);
}

static void processes_that_share_a_wallet_pick_no_token_twice(void **state)
{
	pay_at_once();
	role_stop("carol");
	pay_at_once();
	audit_bank();
}

static int tear_down(void **state)
{
	signer_release(&identity);
	return clients_down(state);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_payee_that_says_refused_and_keeps_it_is_paid_once),
		cmocka_unit_test(a_stuck_payment_holds_up_no_other_and_a_query_settles_it),
		cmocka_unit_test(nothing_leaves_for_a_payee_that_is_down_or_already_paid),
		cmocka_unit_test(paying_and_receiving_again_count_once),
		cmocka_unit_test(a_cancelled_payment_is_worthless_and_is_named_among_good_ones),
		cmocka_unit_test(a_refund_is_a_payment_back_and_the_wallet_says_what_it_reveals),
		cmocka_unit_test(a_request_paid_during_the_inquiry_is_not_called_unpaid),
		cmocka_unit_test(processes_that_share_a_wallet_pick_no_token_twice),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
