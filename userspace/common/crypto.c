// SPDX-License-Identifier: MIT
#include "common/crypto.h"

/* EVP takes twice as long as SHA256_Init() and its kin over a short input. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <sodium.h>

#include "common/error.h"

#define HMAC_INNER_PAD 0x36
#define HMAC_OUTER_PAD 0x5c

/* Fetching an algorithm costs more than using it on a short input, so contexts are kept. */
static _Thread_local EVP_CIPHER_CTX *ciphers[AEAD_AES_256_GCM + 1];

void crypto_must(bool succeeded)
{
	if (!succeeded)
		panic("the cryptographic library failed");
}

void crypto_start_sodium(void)
{
	static _Thread_local bool started;

	crypto_must(started || sodium_init() >= 0);
	started = true;
}

void random_fill(span bytes)
{
	crypto_must(RAND_bytes(bytes.data, bytes.len) == 1);
}

bool secret_equal(span a, span b)
{
	return a.len == b.len && !CRYPTO_memcmp(a.data, b.data, a.len);
}

static void absorb(SHA256_CTX *state, const char *label, const span *parts, size_t count)
{
	SHA256_Update(state, label, strlen(label) + 1);
	for (size_t i = 0; i < count; i++) {
		uint32_t length = htole32(parts[i].len);

		SHA256_Update(state, &length, sizeof(length));
		SHA256_Update(state, parts[i].data, parts[i].len);
	}
}

static void finish(SHA256_CTX *state, span out)
{
	uint8_t hash[HASH_SIZE];

	crypto_must(out.len <= sizeof(hash) && SHA256_Final(hash, state));
	memcpy(out.data, hash, out.len);
	WIPE(hash);
	WIPE(*state);
}

void hash_parts(span out, const char *label, const span *parts, size_t count)
{
	SHA256_CTX state;

	SHA256_Init(&state);
	absorb(&state, label, parts, count);
	finish(&state, out);
}

static void start_keyed(SHA256_CTX *state, span key, uint8_t pad)
{
	uint8_t block[SHA256_CBLOCK] = { 0 };

	crypto_must(key.len && key.len <= sizeof(block));
	memcpy(block, key.data, key.len);
	for (size_t i = 0; i < sizeof(block); i++)
		block[i] ^= pad;
	SHA256_Init(state);
	SHA256_Update(state, block, sizeof(block));
	WIPE(block);
}

/* RFC 2104. The libraries' own take a microsecond or more, and a payment needs sixteen. */
void derive_parts(span out, span key, const char *label, const span *parts, size_t count)
{
	uint8_t inner[HASH_SIZE];
	SHA256_CTX state;

	start_keyed(&state, key, HMAC_INNER_PAD);
	absorb(&state, label, parts, count);
	finish(&state, SPAN(inner));
	start_keyed(&state, key, HMAC_OUTER_PAD);
	SHA256_Update(&state, inner, sizeof(inner));
	finish(&state, out);
	WIPE(inner);
}

static EVP_CIPHER_CTX *start_cipher(enum aead aead, bool encrypt, const uint8_t *key,
				    const uint8_t *nonce)
{
	const EVP_CIPHER *algorithm = NULL;

	if (!ciphers[aead]) {
		crypto_must((ciphers[aead] = EVP_CIPHER_CTX_new()));
		algorithm = aead == AEAD_AES_256_GCM ? EVP_aes_256_gcm() : EVP_chacha20_poly1305();
	}
	crypto_must(EVP_CipherInit_ex2(ciphers[aead], algorithm, key, nonce, encrypt, NULL));
	return ciphers[aead];
}

void aead_encrypt_with(enum aead aead, const uint8_t *key, const uint8_t *nonce, span text,
		       uint8_t *out, uint8_t *tag)
{
	EVP_CIPHER_CTX *cipher = start_cipher(aead, true, key, nonce);
	int size;

	crypto_must((!text.len || EVP_CipherUpdate(cipher, out, &size, text.data, text.len)) &&
		    EVP_CipherFinal_ex(cipher, tag, &size) &&
		    EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, TAG_SIZE, tag));
}

bool aead_decrypt_with(enum aead aead, const uint8_t *key, const uint8_t *nonce, span text,
		       const uint8_t *tag)
{
	EVP_CIPHER_CTX *cipher = start_cipher(aead, false, key, nonce);
	uint8_t nothing[TAG_SIZE];
	int size;

	crypto_must(
		(!text.len || EVP_CipherUpdate(cipher, text.data, &size, text.data, text.len)) &&
		EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, TAG_SIZE, (void *)tag));
	return EVP_CipherFinal_ex(cipher, nothing, &size) == 1;
}

void aead_encrypt(const uint8_t *key, const uint8_t *nonce, span context, span text, uint8_t *tag)
{
	crypto_start_sodium();
	crypto_must(!crypto_aead_chacha20poly1305_ietf_encrypt_detached(
		text.data, tag, NULL, text.data, text.len, context.data, context.len, NULL, nonce,
		key));
}

bool aead_decrypt(const uint8_t *key, const uint8_t *nonce, span context, span text,
		  const uint8_t *tag)
{
	crypto_start_sodium();
	return !crypto_aead_chacha20poly1305_ietf_decrypt_detached(
		text.data, NULL, text.data, text.len, tag, context.data, context.len, nonce, key);
}

span seal(struct arena *arena, const uint8_t *key, span context, span plain)
{
	span sealed = arena_span(arena, plain.len + SEAL_OVERHEAD);
	span text = SPAN_AT(sealed.data + NONCE_SIZE, plain.len);

	random_fill(SPAN_AT(sealed.data, NONCE_SIZE));
	if (plain.len)
		memcpy(text.data, plain.data, plain.len);
	aead_encrypt(key, sealed.data, context, text, text.data + text.len);
	return sealed;
}

int unseal(struct arena *arena, const uint8_t *key, span context, span sealed, span *plain)
{
	if (sealed.len < SEAL_OVERHEAD)
		return fail("the sealed data is cut short");
	*plain = arena_copy(arena, SPAN_AT(sealed.data + NONCE_SIZE, sealed.len - SEAL_OVERHEAD));
	if (!aead_decrypt(key, sealed.data, context, *plain, sealed.data + sealed.len - TAG_SIZE))
		return fail("the sealed data is damaged, or sealed under another key");
	return 0;
}
