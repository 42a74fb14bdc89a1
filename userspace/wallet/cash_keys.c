// SPDX-License-Identifier: MIT
/* What follows from the recovery secret. */
#include "common/credentials.h"
#include "common/error.h"
#include "wallet/cash.h"

#define LEAST_BACKUP 256

static void derive(const struct cash_keys *keys, const char *label, uint8_t *key)
{
	DERIVE(SPAN_AT(key, KEY_SIZE), SPAN(keys->recovery), label, NO_SPAN);
}

void cash_keys_complete(struct cash_keys *keys)
{
	derive(keys, "payee secret", keys->payee_secret);
	exchange_public_key(keys->payee_key, keys->payee_secret);
}

void cash_link_signer(const struct cash_keys *keys, struct signer *signer)
{
	uint8_t seed[KEY_SIZE];

	derive(keys, "payee link", seed);
	signer_init(signer, seed);
	WIPE(seed);
}

span cash_recovery_proof(struct arena *arena, const struct cash_keys *keys)
{
	span proof = arena_span(arena, KEY_SIZE);

	derive(keys, "recovery proof", proof.data);
	return proof;
}

Wire__Registration *cash_registration(struct arena *arena, const struct cash_keys *keys)
{
	Wire__Registration *registration = MESSAGE_NEW(arena, wire__registration);

	registration->payee_key = SPAN(keys->payee_key);
	registration->recovery_check = arena_span(arena, HASH_SIZE);
	recovery_check(registration->recovery_check.data, cash_recovery_proof(arena, keys));
	return registration;
}

static const uint8_t *backup_key(struct arena *arena, const struct cash_keys *keys)
{
	uint8_t *key = arena_alloc(arena, KEY_SIZE, 1);

	derive(keys, "backup 1", key);
	return key;
}

/* The list, a one, and zeros up to a power of two. */
span cash_seal_backup(struct arena *arena, const struct cash_keys *keys,
		      const Wallet__OpenLots *lots)
{
	size_t used = wallet__open_lots__get_packed_size(lots), size = LEAST_BACKUP;

	while (size - SEAL_OVERHEAD <= used)
		size *= 2;

	span plain = arena_span(arena, size - SEAL_OVERHEAD);
	plain.data[wallet__open_lots__pack(lots, plain.data)] = 1;
	return seal(arena, backup_key(arena, keys), NO_SPAN, plain);
}

Wallet__OpenLots *cash_open_backup(struct arena *arena, const struct cash_keys *keys, span sealed)
{
	span plain = NO_SPAN;

	if (sealed.len && unseal(arena, backup_key(arena, keys), NO_SPAN, sealed, &plain))
		return fail_null("the bank's list of this wallet's lots is damaged");
	while (plain.len && !plain.data[--plain.len])
		continue;
	return MESSAGE_UNPACK(arena, wallet__open_lots, plain);
}
