/* SPDX-License-Identifier: MIT */
#ifndef BANK_BANK_H
#define BANK_BANK_H

/* A bank's keys and database, as both the service and the operator's tool open them. */

#include "bank/settings.h"
#include "common/crypto.h"
#include "common/db.h"
#include "common/message.h"

#define BANK_KEY_FILE "bank.key"

enum bank_hold {
	HOLD_NONE,
	HOLD_CHECKING, /* restored, and waiting to hear from every TTP */
	HOLD_STALE, /* a TTP or a bank process has seen a later state */
	HOLD_MOVED, /* migrated to another database, so nothing opens this one again */
};

enum device_state {
	DEVICE_INVITED,
	DEVICE_ENROLLED,
	DEVICE_REVOKED
};

/* The one row of the bank table. Change it in a transaction, and the commit stores it. */
struct bank_state {
	int64_t test_network;
	int64_t funded, paid_out, issued, converted, redeemed;
	int64_t entries;
	int64_t changes; /* rises with each transaction that moves money or tokens */
	int64_t directory_serial;
	int64_t anonymous_records;
	int64_t hold;
};

struct bank {
	struct arena arena;
	const char *directory;
	struct bank_settings settings;
	uint8_t master_key[KEY_SIZE];
	struct signer signer;
	struct db *db;
	struct bank_state state;
	int64_t now; /* of this transaction, in Unix seconds */
	int64_t committed_changes; /* the latest that this process knows to be committed */
	int64_t storage_failures, last_failure_ms;
	struct token_store *tokens;
	struct nullifiers *nullifiers;
	struct roster *roster;
};

/* @settings_path may be NULL. */
struct bank *bank_open(const char *directory, const char *settings_path, unsigned int flags);
/* The same key and settings on @database, which may be empty. NULL is the settings' own. */
struct bank *bank_open_on(const char *directory, const char *settings_path, const char *database,
			  unsigned int flags);
/* Makes the key and the database. The settings file must exist. */
struct bank *bank_create(const char *directory, const char *settings_path, bool test_network);
void bank_close(struct bank *bank);

/* Runs @work between loading the state and storing it, and commits unless it fails. */
int bank_transact(struct bank *bank, enum db_access access,
		  int (*work)(struct bank *bank, void *context), void *context);

#endif
