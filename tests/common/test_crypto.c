// SPDX-License-Identifier: MIT
/* Stored keys, seals and signatures must be the standard ones, so OpenSSL checks them all. */
#include <openssl/hmac.h>

#include "common/crypto.h"
#include "learn/random.h"
#include "support/shell.h"

#define TRIES 100

static struct rng rng;

static span random_span(size_t size)
{
	span bytes = arena_span(&test_arena, size);

	for (size_t i = 0; i < size; i++)
		bytes.data[i] = rng_next(&rng);
	return bytes;
}

static void hashes_and_derived_keys_are_sha256_and_hmac(void **state)
{
	for (size_t size = 0; size < 256; size++) {
		span key = random_span(1 + size % 64), text = random_span(2 + 4 + size);
		uint8_t ours[HASH_SIZE], theirs[HASH_SIZE];

		memcpy(text.data, (uint8_t[]){ 'a', 0, size, 0, 0, 0 }, 6);
		HASH(SPAN(ours), "a", SPAN_AT(text.data + 6, size));
		assert_true(EVP_Digest(text.data, text.len, theirs, NULL, EVP_sha256(), NULL));
		assert_memory_equal(ours, theirs, HASH_SIZE);
		DERIVE(SPAN(ours), key, "a", SPAN_AT(text.data + 6, size));
		assert_non_null(
			HMAC(EVP_sha256(), key.data, key.len, text.data, text.len, theirs, NULL));
		assert_memory_equal(ours, theirs, HASH_SIZE);
	}
}

static void short_seals_are_chacha20_poly1305(void **state)
{
	for (size_t size = 1; size < TRIES; size++) {
		span key = random_span(KEY_SIZE), nonce = random_span(NONCE_SIZE);
		span text = random_span(size), sealed = arena_copy(&test_arena, text);
		uint8_t tag[TAG_SIZE];

		aead_encrypt(key.data, nonce.data, NO_SPAN, sealed, tag);
		assert_true(aead_decrypt_with(AEAD_CHACHA20_POLY1305, key.data, nonce.data, sealed,
					      tag));
		assert_true(span_equal(sealed, text));
	}
}

static void signatures_are_ed25519(void **state)
{
	for (int i = 0; i < TRIES; i++) {
		span seed = random_span(KEY_SIZE), hash = random_span(HASH_SIZE);
		EVP_PKEY *key =
			EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed.data, seed.len);
		EVP_MD_CTX *context = EVP_MD_CTX_new();
		uint8_t ours[SIGNATURE_SIZE], theirs[SIGNATURE_SIZE];
		size_t size = SIGNATURE_SIZE;
		struct signer signer;

		signer_init(&signer, seed.data);
		signer_sign(&signer, hash.data, ours);
		assert_true(EVP_DigestSignInit(context, NULL, NULL, NULL, key) &&
			    EVP_DigestSign(context, theirs, &size, hash.data, hash.len));
		assert_memory_equal(ours, theirs, SIGNATURE_SIZE);
		assert_true(signature_is_valid(SPAN(signer.public_key), hash.data, SPAN(ours)));
		ours[i % SIGNATURE_SIZE] ^= 1;
		assert_false(signature_is_valid(SPAN(signer.public_key), hash.data, SPAN(ours)));
		EVP_MD_CTX_free(context);
		EVP_PKEY_free(key);
	}
}

static void key_exchange_is_x25519(void **state)
{
	for (int i = 0; i < TRIES; i++) {
		span secret = random_span(KEY_SIZE), other = random_span(KEY_SIZE);
		uint8_t public_key[KEY_SIZE], ours[KEY_SIZE], theirs[KEY_SIZE];
		size_t size = KEY_SIZE;

		exchange_public_key(public_key, other.data);
		assert_true(exchange_agree(ours, secret.data, public_key));

		EVP_PKEY *own =
			EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, secret.data, size);
		EVP_PKEY *peer =
			EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, other.data, size);
		EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(own, NULL);

		assert_true(EVP_PKEY_derive_init(context) == 1 &&
			    EVP_PKEY_derive_set_peer(context, peer) == 1 &&
			    EVP_PKEY_derive(context, theirs, &size) == 1);
		assert_memory_equal(ours, theirs, KEY_SIZE);
		assert_false(exchange_agree(ours, secret.data, (uint8_t[KEY_SIZE]){ i % 2 }));
		EVP_PKEY_CTX_free(context);
		EVP_PKEY_free(peer);
		EVP_PKEY_free(own);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(hashes_and_derived_keys_are_sha256_and_hmac),
		cmocka_unit_test(short_seals_are_chacha20_poly1305),
		cmocka_unit_test(signatures_are_ed25519),
		cmocka_unit_test(key_exchange_is_x25519),
	};

	rng_seed(&rng, 1, 0);

	int failures = cmocka_run_group_tests(tests, NULL, NULL);
	arena_release(&test_arena);
	return failures;
}
