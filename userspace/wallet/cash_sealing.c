// SPDX-License-Identifier: MIT
/* A sealed payment is a one-time X25519 key, the ciphertext and its tag. */
#include "common/error.h"
#include "common/payment.h"
#include "wallet/cash.h"

/* Each key seals one message. */
static const uint8_t nonce[NONCE_SIZE];

static void derive_key(uint8_t *shared, const uint8_t *one_time_key, const uint8_t *payee_key)
{
	DERIVE(SPAN_AT(shared, KEY_SIZE), SPAN_AT(shared, KEY_SIZE), "sealed payment",
	       SPAN_AT(one_time_key, KEY_SIZE), SPAN_AT(payee_key, KEY_SIZE));
}

Wire__Delivery *cash_seal_payment(struct arena *arena, const struct cash_keys *keys,
				  const Wire__Payment *payment)
{
	Wire__Delivery *delivery = MESSAGE_NEW(arena, wire__delivery);
	size_t size = wire__payment__get_packed_size(payment);
	span sealed = arena_span(arena, KEY_SIZE + size + TAG_SIZE);
	span text = SPAN_AT(sealed.data + KEY_SIZE, size);
	span secret = arena_span(arena, KEY_SIZE), key = arena_span(arena, KEY_SIZE);

	wire__payment__pack(payment, text.data);
	DERIVE(secret, SPAN(keys->disk), "one-time secret", text);
	exchange_public_key(sealed.data, secret.data);
	if (!exchange_agree(key.data, secret.data, payment->payee_key.data))
		return fail_null("the request's key is not valid; ask for another request");
	derive_key(key.data, sealed.data, payment->payee_key.data);
	aead_encrypt(key.data, nonce, NO_SPAN, text, text.data + size);
	delivery->sealed_payment = sealed;
	return delivery;
}

Wire__Payment *cash_open_payment(struct arena *arena, const struct cash_keys *keys,
				 const Wire__Delivery *delivery, uint8_t *hash)
{
	uint8_t *key = arena_alloc(arena, KEY_SIZE, 1);
	span sealed = arena_copy(arena, delivery->sealed_payment);

	if (sealed.len < KEY_SIZE + TAG_SIZE ||
	    !exchange_agree(key, keys->payee_secret, sealed.data))
		return fail_null("the payment is malformed");

	span text = SPAN_AT(sealed.data + KEY_SIZE, sealed.len - KEY_SIZE - TAG_SIZE);
	derive_key(key, sealed.data, keys->payee_key);
	if (!aead_decrypt(key, nonce, NO_SPAN, text, text.data + text.len))
		return fail_null("the payment is meant for another wallet, or was altered");

	Wire__Payment *payment = MESSAGE_UNPACK(arena, wire__payment, text);
	if (payment_check(payment, hash))
		return NULL;
	if (!span_equal(payment->payee_key, SPAN(keys->payee_key)))
		return fail_null("the payment is meant for another wallet");
	return payment;
}
