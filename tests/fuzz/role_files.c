// SPDX-License-Identifier: MIT
#include "fuzz/role_files.h"

#include <unistd.h>

#include "bank/admin/admin.h"
#include "common/armor.h"
#include "common/device_key.h"
#include "common/enrolment.h"
#include "common/file.h"
#include "fuzz/fuzz.h"
#include "support/shell.h"
#include "tangle/identity.h"
#include "ttp/ttp.h"

#define CHALLENGE 1

/* No mutation would guess the checksum of an armour or a record, so these put them right. */
enum wrapping {
	ARMORED = 1,
	ANONYMOUS = 2,
	TRUE_RECORD = 4,
	OTHER_RECORD = 8,
	REAL_BANK = 16,
};

/* Each is also the one byte of its id. */
enum device {
	INVITED_WALLET,
	INVITED_TTP,
	REVOKED_WALLET,
	DEVICES
};

static struct bank *bank;
static struct puf_device *board;
static uint8_t records[2][PUF_RECORD_SIZE];
static struct arena arena;
static bool test_network;

/* The linker sends device_open() here, so that no setting makes up a path to open. */
struct puf_device *__real_device_open(const char *spec);
struct puf_device *__wrap_device_open(const char *spec);
struct puf_device *__wrap_device_open(const char *spec)
{
	return strncmp(spec, "emu:", 4) ? fail_null("not emulated") : __real_device_open(spec);
}

/* Stands in for admin/job.c. It does the work twice, checks it, and rolls it back. */
int admin_run(enum db_access access, int (*work)(struct job *job), char **arguments)
{
	struct job job = { bank, bank->db, .arguments = arguments, json_object_new_object(),
			   stdout };

	bank->state = (struct bank_state){ .test_network = test_network };
	db_begin(bank->db, access);

	int result = work(&job);
	fuzz_require(db_scalar(bank->db, "SELECT (SELECT COUNT(*) FROM labelled_records)"
					 " + (SELECT COUNT(*) FROM anonymous_records)") == !result);
	fuzz_require(!db_row(bank->db, "SELECT 1 FROM labelled_records WHERE device = ?1",
			     DB_BLOB(SPAN((uint8_t){ REVOKED_WALLET }))));
	fuzz_require(
		!db_row(bank->db, "SELECT 1 FROM ttps WHERE length(public_key) NOT IN (0, 32)"));
	if (!result)
		fuzz_require(test_network && !work(&job) && json_number(job.json, "repeated") == 1);
	fuzz_require(!db_failed(bank->db));
	db_rollback(bank->db);
	json_object_put(job.json);
	arena_release(&job.arena);
	return result;
}

static span with_record(span packed, bool anonymous, span record)
{
	Wire__AnonymousRecord unlabelled = WIRE__ANONYMOUS_RECORD__INIT;
	Wire__LabelledRecord *labelled = MESSAGE_UNPACK(&arena, wire__labelled_record, packed);

	unlabelled.record = record;
	if (anonymous)
		return message_pack(&arena, &unlabelled);
	if (labelled)
		labelled->record = record;
	return labelled ? message_pack(&arena, labelled) : packed;
}

static int enroll(enum wrapping wrapping, span file)
{
	bool anonymous = wrapping & ANONYMOUS;

	if (wrapping & TRUE_RECORD)
		file = with_record(file, anonymous,
				   SPAN(records[anonymous ^ !!(wrapping & OTHER_RECORD)]));
	if (wrapping & ARMORED) {
		const char *text =
			armor_encode(&arena, anonymous ? ANONYMOUS_KIND : LABELLED_KIND, file);

		file = SPAN_TEXT(text);
	}
	test_network = !(wrapping & REAL_BANK);

	int result = admin_enroll((char *[]){ (char *)fuzz_file(file), NULL });
	arena_release(&arena);
	return result;
}

void role_files_enroll(span input)
{
	if (input.len)
		enroll(input.data[0], SPAN_AT(input.data + 1, input.len - 1));
}

/* The files are links to the one that fuzz_file() fills. */
static const struct {
	const char *original, *link, *kind;
} keys[] = {
	{ "bank/" BANK_KEY_FILE, "linked/" BANK_KEY_FILE, "BANKKEY" },
	{ "node/operator", "linked/operator", "OPERATOR" },
	{ "ttp/" DEVICE_KEY_FILE, "linked/" DEVICE_KEY_FILE, "HELPER" },
};

void role_files_key(span input)
{
	struct signer signer = { 0 };
	uint8_t key[KEY_SIZE];
	struct contact node;

	if (!input.len)
		return;

	size_t which = input.data[0] % COUNT_OF(keys);
	const char *text =
		armor_encode(&arena, keys[which].kind, SPAN_AT(input.data + 1, input.len - 1));
	fuzz_file(SPAN_TEXT(text));
	if (which == 0)
		bank_close(bank_open("linked", "bank/" BANK_SETTINGS_FILE, 0));
	else if (which == 1)
		operator_load(&arena, "linked", &node, &signer);
	else
		fuzz_require(device_key_load(board, "linked", "another purpose", key));
	signer_release(&signer);
	arena_release(&arena);
}

void role_files_ttp_settings(span input)
{
	struct ttp *ttp = ttp_open("ttp", fuzz_file(input));
	struct contact nodes[MAX_CONTACTS];

	if (ttp) {
		fuzz_require(ttp->settings.batch_users >= 1 &&
			     ttp->settings.batch_users <= MAX_BATCH_LOTS);
		contacts_parse(&ttp->arena, ttp->settings.tangle.nodes, nodes);
	}
	ttp_close(ttp);
}

static void make_bank(void)
{
	run_ok("mkdir bank linked && touch bank/" BANK_SETTINGS_FILE);
	bank = bank_create("bank", NULL, true);
	fuzz_require(bank);
	db_begin(bank->db, DB_WRITE);
	db_run(bank->db, "INSERT INTO ttps (id, name, address, quota, public_key, head, witness)"
			 " VALUES (1, 'ttp1', 'ttp:1', 1, x'', x'', x'')");
	for (uint8_t id = 0; id < (uint8_t)DEVICES; id++)
		db_run(bank->db,
		       "INSERT INTO devices (id, account, ttp, challenge, state, wallet)"
		       " VALUES (?1, 0, ?2, ?3, ?4, x'')",
		       DB_BLOB(SPAN(id)), DB_INT(id == INVITED_TTP), DB_INT(CHALLENGE),
		       DB_INT(id == REVOKED_WALLET ? DEVICE_REVOKED : DEVICE_INVITED));
	fuzz_require(!db_commit(bank->db));
}

static void make_devices(void)
{
	Wire__Invitation invitation = WIRE__INVITATION__INIT;

	invitation.bank_key = SPAN(bank->signer.public_key);
	invitation.device = arena_span(&test_arena, ID_SIZE);
	invitation.ttp_address = "ttp:1";
	invitation.challenge = invitation.for_ttp = CHALLENGE;
	board = device_open("emu:1");
	fuzz_require(board && !puf_record_enroll(board, CHALLENGE, records[false]) &&
		     !puf_record_enroll(board, PUF_CHALLENGE_ANONYMOUS, records[true]));
	fuzz_require(!invitation_save("invitation", &invitation) &&
		     !ttp_create("ttp", "invitation", "emu:1", NULL) &&
		     !identity_create("node", "emu:1", "node:1"));
}

void role_files_prepare(void (*seed)(void (*parser)(span), span input))
{
	Wire__LabelledRecord answer = WIRE__LABELLED_RECORD__INIT;
	span bytes;

	scratch_enter();
	atexit(scratch_leave);
	make_bank();
	make_devices();
	for (uint8_t id = 0; id < (uint8_t)DEVICES; id++) {
		answer.device = SPAN(id);
		answer.ttp_key = id == INVITED_TTP ? SPAN(bank->signer.public_key) : NO_SPAN;
		bytes = message_pack(&test_arena, &answer);
		fuzz_require(!enroll(ARMORED | TRUE_RECORD, bytes) == (id != REVOKED_WALLET));
		seed(role_files_enroll, fuzz_after(&test_arena, ARMORED | TRUE_RECORD, bytes));
	}
	seed(role_files_enroll, fuzz_after(&test_arena, ARMORED | TRUE_RECORD | ANONYMOUS, bytes));
	seed(role_files_enroll,
	     fuzz_after(&test_arena, 0, SPAN_TEXT("Title\nPUFCASH1:ANONYMOUS:0000000\n")));
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		const char *text = armor_read(&test_arena, keys[i].original);

		fuzz_require(text && !armor_decode(&test_arena, keys[i].kind, text, &bytes) &&
			     !symlink(fuzz_file(NO_SPAN), keys[i].link));
		seed(role_files_key, fuzz_after(&test_arena, i, bytes));
	}
	seed(role_files_ttp_settings,
	     SPAN_TEXT("[ttp]\ndevice = emu:1,temp=30,build=0x1,locked\nbank = a:1\n[batch]\n"
		       "users = 9\n[tangle]\nnode = a:1 00"));
	seed(role_files_ttp_settings, SPAN_TEXT("[ttp]\ndevice = emu:1\n"));
}
