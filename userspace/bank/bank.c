// SPDX-License-Identifier: MIT
#include "bank/bank.h"

#include <time.h>

#include "bank/database.h"
#include "bank/nullifiers.h"
#include "bank/roster.h"
#include "bank/token_store.h"
#include "common/armor.h"
#include "common/clock.h"
#include "common/error.h"
#include "common/file.h"
#include "common/log.h"

#define KEY_KIND "BANKKEY"

struct transaction {
	struct bank *bank;
	enum db_access access;
	int (*work)(struct bank *bank, void *context);
	void *context;
};

static void load_state(struct bank *bank)
{
	struct db_rows *row = db_row(
		bank->db,
		"SELECT public_key, test_network, funded, paid_out, issued, converted, redeemed,"
		" entries, changes, directory_serial, anonymous_records, hold FROM bank");

	if (!row) {
		db_fail(bank->db, "the database holds no bank");
		return;
	}
	if (!span_equal(db_blob(row, 0), SPAN(bank->signer.public_key))) {
		db_fail(bank->db,
			"the database does not belong to the bank of this " BANK_KEY_FILE);
		return;
	}
	bank->state = (struct bank_state){ db_int(row, 1),  db_int(row, 2), db_int(row, 3),
					   db_int(row, 4),  db_int(row, 5), db_int(row, 6),
					   db_int(row, 7),  db_int(row, 8), db_int(row, 9),
					   db_int(row, 10), db_int(row, 11) };
	if (bank->state.hold == HOLD_MOVED)
		db_fail(bank->db,
			"the bank has migrated out of this database; name the new one in " BANK_SETTINGS_FILE);
}

static void store_state(struct bank *bank)
{
	const struct bank_state *state = &bank->state;

	db_run(bank->db,
	       "UPDATE bank SET funded = ?1, paid_out = ?2, issued = ?3, converted = ?4,"
	       " redeemed = ?5, entries = ?6, changes = ?7, directory_serial = ?8,"
	       " anonymous_records = ?9, hold = ?10",
	       DB_INT(state->funded), DB_INT(state->paid_out), DB_INT(state->issued),
	       DB_INT(state->converted), DB_INT(state->redeemed), DB_INT(state->entries),
	       DB_INT(state->changes), DB_INT(state->directory_serial),
	       DB_INT(state->anonymous_records), DB_INT(state->hold));
}

static void forget_caches(struct bank *bank)
{
	token_store_forget(bank->tokens);
	nullifiers_forget(bank->nullifiers);
	roster_forget(bank);
}

/* As when a standby that lagged is promoted under a running bank. */
static void hold_if_gone_back(struct bank *bank, enum db_access access)
{
	if (bank->state.changes >= bank->committed_changes)
		return;
	forget_caches(bank);
	if (access == DB_WRITE && bank->state.hold != HOLD_STALE)
		log_error(
			"the database has lost commits, so the bank serves nothing; bring a later one back, or run 'pufcash-admin accept-gap'");
	bank->state.hold = HOLD_STALE;
}

static int run(void *context)
{
	const struct transaction *transaction = context;
	struct bank *bank = transaction->bank;
	int64_t last_seen = bank->state.changes;

	bank->now = time(NULL);
	load_state(bank);
	if (db_failed(bank->db))
		return -1;
	if (bank->state.changes != last_seen)
		token_store_distrust(bank->tokens);
	if (bank->state.hold)
		nullifiers_forget(bank->nullifiers);

	struct bank_state before = bank->state;
	hold_if_gone_back(bank, transaction->access);
	if (transaction->work(bank, transaction->context))
		return -1;
	token_store_flush(bank->tokens);
	if (transaction->access == DB_WRITE && memcmp(&before, &bank->state, sizeof(before)))
		store_state(bank);
	return 0;
}

int bank_transact(struct bank *bank, enum db_access access,
		  int (*work)(struct bank *bank, void *context), void *context)
{
	struct transaction transaction = { bank, access, work, context };

	if (!db_transact(bank->db, access, run, &transaction)) {
		if (access == DB_WRITE || bank->state.changes > bank->committed_changes)
			bank->committed_changes = bank->state.changes;
		return 0;
	}
	if (db_failed(bank->db)) {
		bank->storage_failures++;
		bank->last_failure_ms = clock_ms();
	}
	/* The caches may hold what was never committed. */
	forget_caches(bank);
	return -1;
}

static const char *key_path(struct bank *bank)
{
	return path_join(&bank->arena, bank->directory, BANK_KEY_FILE);
}

static int load_key(struct bank *bank)
{
	const Wire__BankKey *stored =
		armor_load(&bank->arena, key_path(bank), KEY_KIND, &wire__bank_key__descriptor);
	uint8_t seed[KEY_SIZE];

	if (!stored)
		return -1;
	if (stored->key.len != KEY_SIZE)
		return fail("%s is not a bank's key", key_path(bank));
	memcpy(bank->master_key, stored->key.data, KEY_SIZE);
	DERIVE(SPAN(seed), SPAN(bank->master_key), "bank identity", NO_SPAN);
	signer_init(&bank->signer, seed);
	WIPE(seed);
	return 0;
}

static int create_key(struct bank *bank)
{
	Wire__BankKey stored = WIRE__BANK_KEY__INIT;

	stored.key = arena_span(&bank->arena, KEY_SIZE);
	random_fill(stored.key);
	return armor_save(key_path(bank), "SECRET. The master key of a PUF-Cash bank.", KEY_KIND,
			  &stored);
}

static int open_database(struct bank *bank, const char *name, unsigned int flags)
{
	bank->db = database_open(bank->directory, name ? name : bank->settings.database, flags);
	if (!bank->db)
		return -1;
	bank->tokens = token_store_new(bank->db, bank->settings.cache_mb << 20);
	bank->nullifiers = nullifiers_new(bank->db);
	return 0;
}

static int load_settings(struct bank *bank, const char *directory, const char *path)
{
	bank->directory = arena_text(&bank->arena, "%s", directory);
	return bank_settings_load(&bank->settings, &bank->arena,
				  path ? path :
					 path_join(&bank->arena, directory, BANK_SETTINGS_FILE));
}

static int nothing(struct bank *bank, void *context)
{
	return 0;
}

struct bank *bank_open_on(const char *directory, const char *settings_path, const char *database,
			  unsigned int flags)
{
	struct bank *bank = NEW(struct bank);

	if (!file_exists(path_join(&bank->arena, directory, BANK_KEY_FILE)))
		error_set(
			"cannot find a bank in %s (%m); name its directory with -C, or make one with 'pufcash-admin init'",
			directory);
	else if (!load_settings(bank, directory, settings_path) && !load_key(bank) &&
		 !open_database(bank, database, flags))
		return bank;
	bank_close(bank);
	return NULL;
}

struct bank *bank_open(const char *directory, const char *settings_path, unsigned int flags)
{
	struct bank *bank = bank_open_on(directory, settings_path, NULL, flags);

	if (bank && !bank_transact(bank, DB_READ, nothing, NULL))
		return bank;
	bank_close(bank);
	return NULL;
}

static int found(struct bank *bank, bool test_network)
{
	db_begin(bank->db, DB_WRITE);
	if (db_row(bank->db, "SELECT 1 FROM bank")) {
		db_rollback(bank->db);
		return fail("the database already holds a bank");
	}
	db_run(bank->db, "INSERT INTO bank (public_key, test_network) VALUES (?1, ?2)",
	       DB_BLOB(SPAN(bank->signer.public_key)), DB_INT(test_network));
	return db_commit(bank->db);
}

struct bank *bank_create(const char *directory, const char *settings_path, bool test_network)
{
	struct bank *bank = NEW(struct bank);

	/* A key that is there already is never replaced: it may be all that opens a database. */
	if (!load_settings(bank, directory, settings_path) &&
	    !open_database(bank, NULL, DB_CREATE) &&
	    (file_exists(key_path(bank)) || !create_key(bank)) && !load_key(bank) &&
	    !found(bank, test_network))
		return bank;
	bank_close(bank);
	return NULL;
}

void bank_close(struct bank *bank)
{
	if (!bank)
		return;
	token_store_free(bank->tokens);
	nullifiers_free(bank->nullifiers);
	roster_forget(bank);
	db_close(bank->db);
	signer_release(&bank->signer);
	arena_release(&bank->arena);
	free_wiped(bank, sizeof(*bank));
}
