// SPDX-License-Identifier: MIT
#include "bank/schema.h"

/* A released script never changes: add another. */
static const char *const scripts[] = {
	"CREATE TABLE bank (public_key BLOB NOT NULL, test_network INTEGER NOT NULL,"
	" funded INTEGER NOT NULL DEFAULT 0, paid_out INTEGER NOT NULL DEFAULT 0,"
	" issued INTEGER NOT NULL DEFAULT 0, converted INTEGER NOT NULL DEFAULT 0,"
	" redeemed INTEGER NOT NULL DEFAULT 0, entries INTEGER NOT NULL DEFAULT 0,"
	" changes INTEGER NOT NULL DEFAULT 0, directory_serial INTEGER NOT NULL DEFAULT 1,"
	" anonymous_records INTEGER NOT NULL DEFAULT 0, hold INTEGER NOT NULL DEFAULT 0);"

	/* The labelled side: who holds what. */
	"CREATE TABLE accounts (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
	" balance INTEGER NOT NULL DEFAULT 0 CHECK (balance >= 0),"
	" frozen INTEGER NOT NULL DEFAULT 0, last_entry INTEGER NOT NULL DEFAULT 0);"
	/* An account's entries are chained, so a statement needs no index that writes must keep. */
	"CREATE TABLE entries (id INTEGER PRIMARY KEY, account INTEGER NOT NULL,"
	" previous INTEGER NOT NULL, at INTEGER NOT NULL, kind INTEGER NOT NULL,"
	" amount INTEGER NOT NULL);"
	"CREATE TABLE transfers (reference TEXT PRIMARY KEY, entry INTEGER NOT NULL UNIQUE);"
	"CREATE TABLE devices (id BLOB PRIMARY KEY, account INTEGER NOT NULL, ttp INTEGER NOT NULL,"
	" challenge INTEGER NOT NULL, state INTEGER NOT NULL, wallet BLOB NOT NULL) WITHOUT ROWID;"
	"CREATE INDEX devices_by_account ON devices (account);"
	"CREATE TABLE labelled_records (device BLOB PRIMARY KEY, record BLOB NOT NULL);"
	"CREATE TABLE wallets (recovery_check BLOB PRIMARY KEY, account INTEGER NOT NULL,"
	" payee_key BLOB NOT NULL UNIQUE, backup BLOB NOT NULL);"
	"CREATE TABLE withdrawals (id BLOB PRIMARY KEY, account INTEGER NOT NULL,"
	" amount INTEGER NOT NULL, refusal INTEGER NOT NULL, commitments BLOB NOT NULL);"
	"CREATE TABLE payments (hash BLOB PRIMARY KEY, account INTEGER NOT NULL,"
	" amount INTEGER NOT NULL, redeemed INTEGER NOT NULL) WITHOUT ROWID;"

	/* The anonymous side: no account, no time, and no order but that of random keys. */
	"CREATE TABLE anonymous_records (id BLOB PRIMARY KEY, record BLOB NOT NULL) WITHOUT ROWID;"
	"CREATE TABLE ttps (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, address TEXT NOT NULL,"
	" public_key BLOB NOT NULL, key_serial INTEGER NOT NULL DEFAULT 1,"
	" revoked INTEGER NOT NULL DEFAULT 0, quota INTEGER NOT NULL,"
	" quota_since INTEGER NOT NULL DEFAULT 0, quota_used INTEGER NOT NULL DEFAULT 0,"
	" head BLOB NOT NULL, awaited INTEGER NOT NULL DEFAULT 0, witness BLOB NOT NULL);"
	/* A gap is a header that the operator accepted without its batch. */
	"CREATE TABLE batches (id INTEGER PRIMARY KEY, header BLOB NOT NULL,"
	" tokens INTEGER NOT NULL, lots INTEGER NOT NULL, gap INTEGER NOT NULL);"
	/* Only nullifiers.c knows the whole set: the latest are not in their table yet. */
	"CREATE TABLE recent_batches (step INTEGER PRIMARY KEY, batch INTEGER NOT NULL);"
	"CREATE TABLE nullifiers (nullifier BLOB PRIMARY KEY, batch INTEGER NOT NULL) WITHOUT ROWID;"
	"CREATE TABLE envelopes (batch INTEGER PRIMARY KEY, lots BLOB NOT NULL);"
	"CREATE TABLE digests (batch INTEGER PRIMARY KEY, digests BLOB NOT NULL);"
	"CREATE TABLE unspent (batch INTEGER PRIMARY KEY, stored INTEGER NOT NULL,"
	" remaining INTEGER NOT NULL, spent BLOB NOT NULL);"
	"CREATE INDEX sparse_batches ON unspent (batch) WHERE remaining * 2 <= stored;"

	/* Offline payments. */
	"CREATE TABLE locked_lots (id BLOB PRIMARY KEY, batch INTEGER NOT NULL,"
	" size INTEGER NOT NULL, sealed_owner BLOB NOT NULL, signing_key BLOB NOT NULL) WITHOUT ROWID;"
	"CREATE TABLE locked_spends (lot BLOB NOT NULL, low INTEGER NOT NULL, high INTEGER NOT NULL,"
	" payment BLOB NOT NULL, PRIMARY KEY (lot, low)) WITHOUT ROWID;"
	"CREATE TABLE locked_payments (hash BLOB PRIMARY KEY, payment BLOB NOT NULL);"
	"CREATE TABLE claims (id BLOB PRIMARY KEY, payment BLOB NOT NULL, lot BLOB NOT NULL,"
	" earlier_payment BLOB NOT NULL, ttp INTEGER NOT NULL, payee INTEGER NOT NULL,"
	" amount INTEGER NOT NULL, paid INTEGER NOT NULL DEFAULT 0,"
	" culprit INTEGER NOT NULL DEFAULT 0);"
	"CREATE INDEX claims_by_payment ON claims (payment);"
	"CREATE INDEX open_claims ON claims (culprit) WHERE paid < amount;",

	"CREATE TABLE digest_pages (id INTEGER PRIMARY KEY, digests BLOB NOT NULL);"
	"CREATE TABLE spend_notes (id INTEGER PRIMARY KEY, previous INTEGER NOT NULL,"
	" positions BLOB NOT NULL);"
	"CREATE TABLE spend_chains (batch INTEGER PRIMARY KEY, first_note INTEGER NOT NULL,"
	" last_note INTEGER NOT NULL, remaining INTEGER NOT NULL);",
};

int bank_schema_migrate(struct db *db)
{
	return db_migrate(db, scripts, COUNT_OF(scripts));
}
