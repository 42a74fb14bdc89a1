// SPDX-License-Identifier: MIT
/*
 * What a node parses. The first byte chooses the parser. Bundles skip the signature and records
 * are signed here, so that the ledger and the audit behind those checks are reached.
 */
#include "common/batch.h"
#include "common/directory.h"
#include "fuzz/fuzz.h"
#include "tangle/approval.h"
#include "tangle/audit.h"
#include "tangle/cone.h"
#include "tangle/conflict.h"
#include "tangle/entry.h"
#include "tangle/snapshot.h"

enum parser {
	SIGNED_BUNDLE,
	HISTORY,
	SNAPSHOT,
	RECORD,
	CLAIMS,
	SETTINGS,
	PARSER_COUNT,
};

#define MEMBERS 3

static struct tangle_settings settings = { .genesis = { "fuzz", 0, 2 },
					   .member_count = MEMBERS,
					   .keep = 6 };
static struct signer bank;
static struct ledger *ledger;

static void prepare(void)
{
	if (ledger)
		return;
	signer_init(&bank, (uint8_t[KEY_SIZE]){ 1 });
	settings.genesis.bank_key = SPAN(bank.public_key);
	genesis_derive(&settings.genesis);
	for (int i = 0; i < MEMBERS; i++)
		settings.members[i][0] = i;
	ledger = ledger_open(":memory:", &settings, settings.members[0]);
	fuzz_require(ledger);
}

/* A mutation cannot find a hash, so an id's first byte stands for an earlier bundle. */
static void link_ids(span ids, const struct tx_id *known, size_t count)
{
	for (struct tx_id *id = (void *)ids.data;
	     id && id < (struct tx_id *)ids.data + tx_id_count(ids); id++) {
		uint8_t index = id->index;

		if (id->issuer[0] >= count)
			continue;
		*id = known[id->issuer[0]];
		id->index = tx_id_number(id) ? index : 0;
	}
}

static void check_books(struct arena *arena)
{
	const struct counters *counters = &ledger->store.now;
	struct db *db = ledger->store.db;
	Tangle__Bundle duties = TANGLE__BUNDLE__INIT;
	bool urgent;

	while (approval_catch_up(ledger))
		continue;
	conflict_release(ledger);
	cone_refresh(ledger);
	approval_owed(ledger, arena, counters->end, &urgent);
	conflict_cast(ledger, arena, counters->end, &duties);
	fuzz_require(tx_id_count(window_select(ledger->window, arena)));
	entry_list_recent(ledger, arena, 20);
	fuzz_require(counters->transactions == db_scalar(db, "SELECT SUM(count) FROM bundles"));
	fuzz_require(counters->unconfirmed ==
		     db_scalar(db, "SELECT SUM(count) FROM bundles WHERE state = 0 AND urgent"));
	fuzz_require(counters->conflicts == db_scalar(db, "SELECT COUNT(*) FROM conflicts"));
	fuzz_require(!db_row(db, "SELECT 1 FROM bundles WHERE state = 1"
				 " GROUP BY substr(id, 1, 23) HAVING COUNT(*) > 1"));
	fuzz_require(!db_failed(db));
}

static void take_history(struct arena *arena, const Tangle__Bundles *history)
{
	struct tx_id known[64] = { settings.genesis.id }, missing;
	size_t count = 1;

	for (size_t i = 0; history && i < history->n_bundles && count < COUNT_OF(known); i++) {
		Tangle__Bundle *body = MESSAGE_UNPACK(arena, tangle__bundle, history->bundles[i]);
		Tangle__SignedBundle sealed = TANGLE__SIGNED_BUNDLE__INIT;
		struct bundle bundle;

		if (!body)
			continue;
		link_ids(body->mentions, known, count);
		for (size_t j = 0; j < body->n_transactions; j++)
			link_ids(body->transactions[j]->parents, known, count);
		for (size_t j = 0; j < body->n_ballots; j++)
			link_ids(body->ballots[j]->rival, known, count);
		sealed.bundle = message_pack(arena, body);
		if (bundle_parse(arena, &settings.genesis, message_pack(arena, &sealed), &bundle) ||
		    ledger_has(ledger, &bundle.id) || !ledger_add(ledger, &bundle, 0, &missing))
			continue;
		known[count++] = bundle.id;
		fuzz_require(entry_describe(ledger, arena, &bundle.id));
		snapshot_prune(ledger, INT64_MAX);
	}
}

static void use_ledger(struct arena *arena, enum parser parser, span input)
{
	const Tangle__Snapshot *page =
		parser == SNAPSHOT ? MESSAGE_UNPACK(arena, tangle__snapshot, input) : NULL;
	struct snapshot_cursor cursor = { 0 };

	ledger_begin(ledger);
	if (page)
		snapshot_adopt(ledger, page, true);
	if (parser == HISTORY)
		take_history(arena, MESSAGE_UNPACK(arena, tangle__bundles, input));
	while (snapshot_page(ledger, arena, &cursor))
		continue;
	check_books(arena);
	db_fail(ledger->store.db, "each input starts afresh");
	ledger_commit(ledger);
}

static Wire__SignedDirectory *sign_directory(struct arena *arena)
{
	Wire__Directory directory = WIRE__DIRECTORY__INIT;
	Wire__Ttp ttp = WIRE__TTP__INIT, *ttps = &ttp;

	ttp.id = 1;
	ttp.key = SPAN(bank.public_key);
	directory.ttps = &ttps;
	directory.n_ttps = 1;
	return directory_sign(arena, &bank, &directory);
}

static void use_audit(struct arena *arena, enum parser parser, span input)
{
	const Tangle__Payloads *claims =
		parser == CLAIMS ? MESSAGE_UNPACK(arena, tangle__payloads, input) : NULL;
	struct audit audit;

	audit_init(&audit, SPAN(bank.public_key));
	if (parser == RECORD)
		audit_take(&audit, input);
	for (size_t i = 0; claims && i < claims->n_payloads && i < 4; i++) {
		Tangle__Claim *claim = MESSAGE_UNPACK(arena, tangle__claim, claims->payloads[i]);
		uint8_t hash[HASH_SIZE];

		if (!claim)
			continue;
		claim->directory = sign_directory(arena);
		batch_attestation_hash(hash, claim->ttp, claim->changes,
				       claim->n_heads ? claim->heads[0] : NULL);
		if (claim->attestation.len == SIGNATURE_SIZE)
			signer_sign(&bank, hash, claim->attestation.data);
		audit_take(&audit, record_sign(arena, &bank, claim));
	}
	fuzz_require(audit.finding_count || !audit.bank ||
		     (audit.bank->totals->redeemed <= audit.bank->totals->converted &&
		      audit.bank->totals->converted <= audit.bank->totals->issued));
	audit_release(&audit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tangle_settings loaded;
	struct arena arena = { 0 };
	struct bundle bundle;

	if (!size)
		return 0;
	prepare();

	enum parser parser = data[0] % PARSER_COUNT;
	span input = SPAN_AT(data + 1, size - 1);
	if (parser == HISTORY || parser == SNAPSHOT)
		use_ledger(&arena, parser, input);
	else if (parser == RECORD || parser == CLAIMS)
		use_audit(&arena, parser, input);
	else if (parser == SETTINGS)
		tangle_settings_load(&loaded, &arena, fuzz_file(input));
	else if (!bundle_parse(&arena, &settings.genesis, input, &bundle))
		bundle_verify(&settings.genesis, &bundle);
	arena_release(&arena);
	return 0;
}

static span link_to(struct arena *arena, uint8_t earlier)
{
	return arena_copy(arena, SPAN(((struct tx_id){ { earlier } })));
}

static Tangle__Bundle *make_body(struct arena *arena, uint8_t issuer, int number, int parent)
{
	Tangle__Bundle *body = MESSAGE_NEW(arena, tangle__bundle);

	body->issuer = arena_span(arena, KEY_SIZE);
	body->issuer.data[0] = issuer;
	body->number = number;
	body->transactions = ARENA_NEW(arena, Tangle__Transaction *, 1);
	body->transactions[body->n_transactions++] = MESSAGE_NEW(arena, tangle__transaction);
	body->transactions[0]->parents = link_to(arena, parent);
	body->transactions[0]->payload = arena_copy(arena, SPAN(parent));
	return body;
}

/* Two rivals, a ballot from each member, and then their approvals. */
static void seed_bundles(struct arena *arena)
{
	Tangle__Bundles history = TANGLE__BUNDLES__INIT;
	Tangle__Ballot ballot = TANGLE__BALLOT__INIT, *ballots = &ballot;
	Tangle__Snapshot page = TANGLE__SNAPSHOT__INIT;
	span bodies[2 + 2 * MEMBERS];
	struct bundle bundle;

	for (int i = 0; i < (int)COUNT_OF(bodies); i++) {
		Tangle__Bundle *body =
			i < 2 ? make_body(arena, 9, 1, i) :
				make_body(arena, i % MEMBERS, 1 + (i > 4), i > 4 ? i : 0);

		ballot.rival = link_to(arena, 1 + i % 2);
		ballot.weight = i;
		body->ballots = &ballots;
		body->n_ballots = i >= 2 && i <= 4;
		body->mentions = i > 4 ? link_to(arena, 1) : NO_SPAN;
		bodies[i] = message_pack(arena, body);
	}
	history.bundles = bodies;
	history.n_bundles = COUNT_OF(bodies);
	fuzz_seed_after(HISTORY, message_pack(arena, &history));

	Tangle__Bundle *body = make_body(arena, 0, 1, 0);
	body->transactions[0]->parents = SPAN(settings.genesis.id);
	bundle_sign(arena, &settings.genesis, &bank, body, &bundle);
	fuzz_seed_after(SIGNED_BUNDLE, message_pack(arena, bundle.sealed));
	page.floors = SPAN(bundle.id);
	fuzz_seed_after(SNAPSHOT, message_pack(arena, &page));
}

static void seed_records(struct arena *arena)
{
	Wire__BatchHeader head = WIRE__BATCH_HEADER__INIT, *heads = &head;
	Tangle__Payloads list = TANGLE__PAYLOADS__INIT;
	Tangle__Totals totals = TANGLE__TOTALS__INIT;
	Tangle__Claim claim = TANGLE__CLAIM__INIT;
	span claims[3];

	head.ttp = 1;
	claim.heads = &heads;
	claim.n_heads = 1;
	claim.attestation = arena_span(arena, SIGNATURE_SIZE);
	for (size_t i = 0; i < COUNT_OF(claims); i++) {
		claim.changes = head.sequence = head.total = 2 * i + 1;
		totals.issued = totals.converted = totals.redeemed = head.total;
		claim.ttp = i % 2;
		claim.totals = claim.ttp ? NULL : &totals;
		claims[i] = message_pack(arena, &claim);
	}
	list.payloads = claims;
	list.n_payloads = COUNT_OF(claims);
	fuzz_seed_after(CLAIMS, message_pack(arena, &list));
	claim.directory = sign_directory(arena);
	fuzz_seed_after(RECORD, record_sign(arena, &bank, &claim));
}

void fuzz_make_seeds(void)
{
	struct arena arena = { 0 };
	const char *text = arena_text(&arena,
				      "[tangle]\npeer = [::1]:7600 %064d\nkeep = 9\n[network]\n"
				      "name = a\nwork = 3\nbank = %064d\nmember = %064d\n",
				      1, 2, 3);

	prepare();
	seed_bundles(&arena);
	seed_records(&arena);
	fuzz_seed_after(SETTINGS, SPAN_TEXT(text));
	arena_release(&arena);
}
