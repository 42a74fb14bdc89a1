/* SPDX-License-Identifier: MIT */
#ifndef WALLET_CASH_H
#define WALLET_CASH_H

/* The wallet's cryptography and messages, with no storage, network or clock. */

#include "common/ladder.h"
#include "common/lot.h"
#include "common/message.h"
#include "wallet/wallet.pb-c.h"

#define RECOVERY_SECRET_SIZE 16

/*
 * The recovery secret alone brings back the n1 and the payee's identity. Envelopes need the disk's
 * secret too, so a wallet restored without its disk cannot spend n2 that it has already paid out.
 */
struct cash_keys {
	uint8_t recovery[RECOVERY_SECRET_SIZE];
	uint8_t disk[KEY_SIZE];
	uint8_t payee_secret[KEY_SIZE], payee_key[KEY_SIZE];
};

/* Fills in the payee's keys, once the two secrets are set. */
void cash_keys_complete(struct cash_keys *keys);
/* The key of the payee's TLS link. */
void cash_link_signer(const struct cash_keys *keys, struct signer *signer);
span cash_recovery_proof(struct arena *arena, const struct cash_keys *keys);
Wire__Registration *cash_registration(struct arena *arena, const struct cash_keys *keys);

/* Padded, so that its size says little about how many lots are open. */
span cash_seal_backup(struct arena *arena, const struct cash_keys *keys,
		      const Wallet__OpenLots *lots);
Wallet__OpenLots *cash_open_backup(struct arena *arena, const struct cash_keys *keys, span sealed);

/* Steps 1 to 3. All but the issue follows from the keys, the id and the amount. */
struct cash_withdrawal {
	Wire__Withdrawal request; /* the caller adds the backup */
	const Wire__Issue *issue; /* the caller sets it, once it passes cash_check_issue() */
	size_t lot_count;
	uint32_t sizes[LADDER_MAX_LOTS];
	uint8_t signing_key[KEY_SIZE];
	span secrets;
};

struct cash_withdrawal *cash_withdrawal(struct arena *arena, const struct cash_keys *keys, span id,
					uint32_t amount);
int cash_check_issue(const struct cash_withdrawal *withdrawal, const Wire__Issue *issue);
/* NO_SPAN if the bank gave no ticket for that TTP. */
span cash_ticket_tag(const struct cash_withdrawal *withdrawal, uint32_t ttp);
void cash_withdrawal_signer(const struct cash_keys *keys, span id, struct signer *signer);

/* Steps 4 to 6. */
struct cash_lot {
	const struct cash_withdrawal *withdrawal;
	uint32_t index;
};

/* Lots of one withdrawal should be neighbours. The envelopes come back in the same order. */
Wire__Share *cash_share(struct arena *arena, const struct cash_keys *keys,
			const struct cash_lot *lots, size_t count, uint32_t ttp);
int cash_open_envelope(const struct cash_keys *keys, span withdrawal, uint32_t index, span sealed,
		       struct envelope *envelope);

/* Step 7. A piece is @count tokens of one converted lot, from its token @first. */
struct cash_piece {
	uint8_t withdrawal[ID_SIZE];
	struct envelope envelope;
	uint32_t first, count;
};

/* @pieces are all plain or all locked, and get reordered. Writes the payment's @hash. */
Wire__Payment *cash_payment(struct arena *arena, const struct cash_keys *keys, span request_id,
			    span payee_key, struct cash_piece *pieces, size_t count, uint8_t *hash);

/* One payment always seals to the same bytes. NULL if its payee's key is unusable. */
Wire__Delivery *cash_seal_payment(struct arena *arena, const struct cash_keys *keys,
				  const Wire__Payment *payment);
/* The payment has passed payment_check(), and names this wallet. */
Wire__Payment *cash_open_payment(struct arena *arena, const struct cash_keys *keys,
				 const Wire__Delivery *delivery, uint8_t *hash);

#endif
