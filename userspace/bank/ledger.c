// SPDX-License-Identifier: MIT
#include "bank/ledger.h"

const char *entry_kind_name(int64_t kind)
{
	static const char *const names[ENTRY_KINDS] = { "fund",	   "payout", "withdrawal",
							"deposit", "charge", "repayment" };

	return kind >= 0 && kind < ENTRY_KINDS ? names[kind] : "unknown";
}

int64_t ledger_post(struct bank *bank, int64_t account, enum entry_kind kind, int64_t amount)
{
	struct bank_state *state = &bank->state;
	int64_t entry = ++state->entries;

	state->changes++;
	state->funded += kind == ENTRY_FUND ? amount : 0;
	state->paid_out -= kind == ENTRY_PAYOUT ? amount : 0;
	state->issued -= kind == ENTRY_WITHDRAWAL ? amount : 0;
	state->redeemed += kind == ENTRY_DEPOSIT ? amount : 0;

	db_run(bank->db,
	       "INSERT INTO entries SELECT ?1, id, last_entry, ?3, ?4, ?5 FROM accounts WHERE id = ?2",
	       DB_INT(entry), DB_INT(account), DB_INT(bank->now), DB_INT(kind), DB_INT(amount));
	if (!db_run(bank->db,
		    "UPDATE accounts SET balance = balance + ?1, last_entry = ?2 WHERE id = ?3",
		    DB_INT(amount), DB_INT(entry), DB_INT(account)))
		db_fail(bank->db, "an account is missing");
	return entry;
}

Wire__Account *ledger_account(struct bank *bank, struct arena *arena, int64_t account)
{
	Wire__Account *result = MESSAGE_NEW(arena, wire__account);
	struct db_rows *row =
		db_row(bank->db, "SELECT name, balance, frozen FROM accounts WHERE id = ?1",
		       DB_INT(account));

	if (!row) {
		db_fail(bank->db, "an account is missing");
		return result;
	}
	result->name = arena_text(arena, "%s", db_text(row, 0));
	result->balance = db_int(row, 1);
	result->frozen = db_int(row, 2);
	result->directory_serial = bank->state.directory_serial;
	return result;
}
