// SPDX-License-Identifier: MIT
/* The public audit, on a network that pays. Lies are signed with the roles' real keys. */
#include <inttypes.h>

#include "bank/bank.h"
#include "cluster.h"
#include "common/batch.h"
#include "common/file.h"
#include "support/client.h"
#include "tangle/audit.h"
#include "ttp/ttp.h"

static struct client *alice, *bob;
static int64_t issued, redeemed, changes;
static struct bank *bank;
static struct ttp *ttp;

static int set_up(void **state)
{
	network_up("--ttps 2 --wallets '' --tangles 3");
	issued = redeemed = 0;
	alice = client_new("alice", "100");
	bob = client_new("bob", NULL);
	bank = bank_open("bank", NULL, 0);
	ttp = ttp_open("ttp1", NULL);
	return !bank || !ttp;
}

static int tear_down(void **state)
{
	bank_close(bank);
	ttp_close(ttp);
	return clients_down(state);
}

static void pay_bob(void)
{
	struct withdrawal *tokens = client_get_tokens(alice, 100, false);

	assert_int_equal(client_deposit(bob, payment_new(tokens, bob, 0, 30))->outcome,
			 OUTCOME(CREDITED));
	issued += 100;
	redeemed += 30;
}

static void expect_pass(int node)
{
	changes = json_number(run_json(ADMIN "status --json"), "changes");

	json_object *audit = run_json(TANGLE "audit --json --after %" PRId64, node, changes);
	json_object *first = json_object_array_get_idx(json_get(audit, "ttps"), 0);

	assert_true(json_object_get_boolean(json_get(audit, "passed")));
	assert_int_equal(json_number(audit, "issued"), issued);
	assert_int_equal(json_number(audit, "converted"), issued);
	assert_int_equal(json_number(audit, "redeemed"), redeemed);
	assert_int_equal(json_number(first, "converted"), issued);
	assert_true(json_object_get_boolean(json_get(first, "agrees")));
}

static void test_it_passes_across_restarts_of_every_role(void **state)
{
	static const char *const roles[] = {
		"bank", "ttp1", "ttp2", "tangle1", "tangle2", "tangle3"
	};

	pay_bob();
	expect_pass(1);
	for (size_t i = 0; i < COUNT_OF(roles); i++)
		role_kill(roles[i]);
	run_ok("rm ttp1/witness && pufcash-devnet up .");
	run_until_ok("pufcash-ttpd -C ttp1 health");
	/* Their old connections may still look open. */
	ask(alice->ttps[1], REQUEST(DIRECTORY, directory, &(Wire__Empty)WIRE__EMPTY__INIT),
	    WIRE__REPLY__BODY_DIRECTORY);
	for (struct client *client = alice; client; client = client == alice ? bob : NULL)
		ask(client->bank, REQUEST(DIRECTORY, directory, &(Wire__Empty)WIRE__EMPTY__INIT),
		    WIRE__REPLY__BODY_DIRECTORY);
	pay_bob();
	for (int node = 1; node <= 3; node++)
		expect_pass(node);
}

static void test_payments_go_on_without_the_tangle(void **state)
{
	nodes_stop("123");
	pay_bob();
	pay_bob();
	assert_int_equal(account_balance("bob"), redeemed);
	nodes_start("123");
	expect_pass(2);
}

/* The latest record by @author, who is 0 for the bank, dated one change from now. */
static Tangle__Claim *next_claim(uint32_t author)
{
	struct db *db = db_open_sqlite("tangle1/tangle.db", 0);
	struct db_rows *rows = db_query(db, "SELECT bytes FROM records ORDER BY changes DESC");
	struct record record = { 0 };

	while (db_next(rows) && !record_parse(&test_arena, db_blob(rows, 0), &record) &&
	       record.claim->ttp != author)
		continue;
	db_close(db);
	if (!record.claim || record.claim->ttp != author)
		fail_msg("%u has posted no record", author);
	record.claim->changes = changes + 1;
	return record.claim;
}

static span sign(const Tangle__Claim *claim)
{
	return record_sign(&test_arena, claim->ttp ? &ttp->signer : &bank->signer, claim);
}

static void attest(Tangle__Claim *claim)
{
	uint8_t hash[HASH_SIZE];

	batch_attestation_hash(hash, claim->ttp, claim->changes, claim->heads[0]);
	signer_sign(&bank->signer, hash, claim->attestation.data);
}

static void fork_head(Wire__BatchHeader *head)
{
	uint8_t hash[HASH_SIZE];

	head->content.data[0] ^= 1;
	batch_header_hash(hash, head);
	signer_sign(&ttp->signer, hash, head->signature.data);
}

/* Audits the bank's latest record and then @claim. @check is NULL if that must pass. */
static void expect_finding(const Tangle__Claim *claim, const char *culprit, const char *check)
{
	Tangle__Claim *honest = next_claim(0);
	struct audit audit;

	honest->changes--;
	audit_init(&audit, SPAN(bank->signer.public_key));
	assert_int_equal(audit_take(&audit, sign(honest)), 0);
	assert_int_equal(audit_take(&audit, sign(claim)), 0);
	assert_int_equal(audit.finding_count, !!check);
	if (check) {
		assert_string_equal(audit.findings[0].culprit, culprit);
		assert_string_equal(audit.findings[0].check, check);
	}
	assert_int_equal(audit_take(&audit, sign(honest)), -1);
	audit_release(&audit);
}

static void test_each_lie_has_its_finding(void **state)
{
	Tangle__Claim *claim;

	expect_pass(1);
	expect_finding(next_claim(0), NULL, NULL);
	(claim = next_claim(0))->totals->converted++;
	claim->totals->issued++;
	expect_finding(claim, "bank", "converted");
	(claim = next_claim(0))->totals->redeemed = issued + 1;
	expect_finding(claim, "bank", "redeemed");
	(claim = next_claim(0))->totals->redeemed--;
	expect_finding(claim, "bank", "history");

	(claim = next_claim(0))->heads[0]->sequence += 2;
	claim->totals->converted = ++claim->heads[0]->total;
	claim->totals->issued++;
	expect_finding(claim, "bank", "forgery");
	fork_head(claim->heads[0]);
	expect_finding(claim, NULL, NULL);
	claim->totals->issued--;
	expect_finding(claim, "bank", "issued");

	/* A TTP also signs batches that are refused. Showing one does not frame it. */
	fork_head((claim = next_claim(0))->heads[0]);
	expect_finding(claim, "bank", "chain");

	attest(claim = next_claim(1));
	expect_finding(claim, NULL, NULL);
	fork_head(claim->heads[0]);
	expect_finding(claim, "ttp1", "fork");
	attest(claim);
	expect_finding(claim, "bank", "chain");

	/* After a restore the totals may fall. */
	(claim = next_claim(0))->changes += 1ULL << 40;
	claim->totals->redeemed = 0;
	claim->totals->converted -= claim->totals->lost = 100;
	expect_finding(claim, NULL, NULL);
}

static void post_record(span record)
{
	assert_int_equal(file_write("record", record), 0);
	run_ok(TANGLE "post -f record --wait 60", 1);
}

static void test_the_command_names_the_culprits(void **state)
{
	Tangle__Claim *forked = next_claim(1), *misstated = next_claim(0);
	struct outcome audit;

	fork_head(forked->heads[0]);
	misstated->totals->converted--;
	/* Nobody else can put words in the bank's mouth. */
	post_record(record_sign(&test_arena, &ttp->signer, misstated));
	expect_pass(1);

	post_record(sign(forked));
	UNTIL((audit = run(TANGLE "audit", 3)).status)
	continue;
	assert_contains(audit.out, "FAILED: ttp1: it forked its chain");
	assert_null(strstr(audit.out, "FAILED: bank"));

	post_record(sign(misstated));
	audit = run(TANGLE "audit --json", 1);
	assert_int_equal(audit.status, 1);
	assert_contains(audit.out, "\"culprit\": \"bank\"");
	assert_contains(audit.out,
			"counts $3.99 as converted, but the TTPs' chains add up to $4.00");
	run_refused("not from this network's bank", TANGLE "audit --bank %064d", 1, 0);
}

static void test_a_restored_bank_passes_and_shows_what_it_gave_up(void **state)
{
	pay_bob();
	run_ok(ADMIN "backup old");
	pay_bob();
	expect_pass(1);
	role_stop("bank");
	run_ok("mkdir lost && mv bank/bank.db* lost && " ADMIN "restore old");
	role_start("bank");
	run_until_ok(ADMIN "status --json | grep -q stale");
	run_until_ok("grep -q 'on hold' ttp1/log");
	run_ok(ADMIN "accept-gap");

	json_object *audit = run_json(TANGLE "audit --json --after %" PRId64, 1,
				      json_number(run_json(ADMIN "status --json"), "changes"));
	assert_int_equal(json_number(audit, "restores"), 1);
	assert_int_equal(json_number(audit, "issued"), 100);
	assert_int_equal(json_number(audit, "lost"), 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_it_passes_across_restarts_of_every_role),
		cmocka_unit_test(test_payments_go_on_without_the_tangle),
		cmocka_unit_test(test_each_lie_has_its_finding),
		cmocka_unit_test(test_the_command_names_the_culprits),
	};
	const struct CMUnitTest restores[] = {
		cmocka_unit_test(test_a_restored_bank_passes_and_shows_what_it_gave_up),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down) +
	       cmocka_run_group_tests(restores, set_up, tear_down);
}
