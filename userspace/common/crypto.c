// SPDX-License-Identifier: MIT
#include "common/crypto.h"

/* EVP takes twice as long as SHA256_Init() and its kin over a short input. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "common/error.h"

#define GATHERED_SIZE 256

/* Fetching an algorithm costs more than using it on a short input, so contexts are kept. */
static _Thread_local SHA256_CTX sha256;
static _Thread_local EVP_MAC_CTX *hmac;
static _Thread_local EVP_CIPHER_CTX *ciphers[AEAD_AES_256_GCM + 1];

void crypto_must(bool succeeded)
{
	if (!succeeded)
		panic("the cryptographic library failed");
}

void random_fill(span bytes)
{
	crypto_must(RAND_bytes(bytes.data, bytes.len) == 1);
}

bool secret_equal(span a, span b)
{
	return a.len == b.len && !CRYPTO_memcmp(a.data, b.data, a.len);
}

struct gathered {
	void (*update)(span);
	size_t size;
	uint8_t bytes[GATHERED_SIZE];
};

/* A call into OpenSSL costs more than hashing a short part, so short parts go in together. */
static inline void gather(struct gathered *gathered, span part)
{
	if (part.len > sizeof(gathered->bytes) - gathered->size) {
		gathered->update(SPAN_AT(gathered->bytes, gathered->size));
		gathered->update(part);
		explicit_bzero(gathered->bytes, gathered->size);
		gathered->size = 0;
	} else if (part.len) {
		memcpy(gathered->bytes + gathered->size, part.data, part.len);
		gathered->size += part.len;
	}
}

static void absorb(void (*update)(span), const char *label, const span *parts, size_t count)
{
	struct gathered gathered;

	gathered.update = update;
	gathered.size = 0;
	gather(&gathered, SPAN_AT(label, strlen(label) + 1));
	for (size_t i = 0; i < count; i++) {
		uint32_t length = htole32(parts[i].len);

		gather(&gathered, SPAN(length));
		gather(&gathered, parts[i]);
	}
	update(SPAN_AT(gathered.bytes, gathered.size));
	explicit_bzero(gathered.bytes, gathered.size);
}

static void update_hash(span bytes)
{
	crypto_must(SHA256_Update(&sha256, bytes.data, bytes.len));
}

void hash_parts(span out, const char *label, const span *parts, size_t count)
{
	uint8_t hash[HASH_SIZE];

	crypto_must(out.len <= sizeof(hash) && SHA256_Init(&sha256));
	absorb(update_hash, label, parts, count);
	crypto_must(SHA256_Final(hash, &sha256));
	WIPE(sha256);
	memcpy(out.data, hash, out.len);
	WIPE(hash);
}

static void update_hmac(span bytes)
{
	crypto_must(EVP_MAC_update(hmac, bytes.data, bytes.len));
}

static EVP_MAC_CTX *new_hmac(void)
{
	OSSL_PARAM digest[] = { OSSL_PARAM_utf8_string(OSSL_MAC_PARAM_DIGEST, "SHA256", 6),
				OSSL_PARAM_END };
	EVP_MAC *algorithm = EVP_MAC_fetch(NULL, "HMAC", NULL);
	EVP_MAC_CTX *context = algorithm ? EVP_MAC_CTX_new(algorithm) : NULL;

	crypto_must(context && EVP_MAC_CTX_set_params(context, digest));
	EVP_MAC_free(algorithm);
	return context;
}

void derive_parts(span out, span key, const char *label, const span *parts, size_t count)
{
	uint8_t tag[HASH_SIZE];

	if (!hmac)
		hmac = new_hmac();
	/* OpenSSL takes a missing key to mean the previous one. */
	crypto_must(key.len && out.len <= sizeof(tag) &&
		    EVP_MAC_init(hmac, key.data, key.len, NULL));
	absorb(update_hmac, label, parts, count);
	crypto_must(EVP_MAC_final(hmac, tag, NULL, sizeof(tag)));
	memcpy(out.data, tag, out.len);
	WIPE(tag);
}

static EVP_CIPHER_CTX *start_cipher(enum aead aead, bool encrypt, const uint8_t *key,
				    const uint8_t *nonce, span context)
{
	const EVP_CIPHER *algorithm = NULL;
	int size;

	if (!ciphers[aead]) {
		crypto_must((ciphers[aead] = EVP_CIPHER_CTX_new()));
		algorithm = aead == AEAD_AES_256_GCM ? EVP_aes_256_gcm() : EVP_chacha20_poly1305();
	}
	crypto_must(EVP_CipherInit_ex2(ciphers[aead], algorithm, key, nonce, encrypt, NULL));
	if (context.len)
		crypto_must(
			EVP_CipherUpdate(ciphers[aead], NULL, &size, context.data, context.len));
	return ciphers[aead];
}

void aead_encrypt_with(enum aead aead, const uint8_t *key, const uint8_t *nonce, span context,
		       span text, uint8_t *out, uint8_t *tag)
{
	EVP_CIPHER_CTX *cipher = start_cipher(aead, true, key, nonce, context);
	int size;

	crypto_must((!text.len || EVP_CipherUpdate(cipher, out, &size, text.data, text.len)) &&
		    EVP_CipherFinal_ex(cipher, tag, &size) &&
		    EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, TAG_SIZE, tag));
}

bool aead_decrypt_with(enum aead aead, const uint8_t *key, const uint8_t *nonce, span context,
		       span text, const uint8_t *tag)
{
	EVP_CIPHER_CTX *cipher = start_cipher(aead, false, key, nonce, context);
	uint8_t nothing[TAG_SIZE];
	int size;

	crypto_must(
		(!text.len || EVP_CipherUpdate(cipher, text.data, &size, text.data, text.len)) &&
		EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, TAG_SIZE, (void *)tag));
	return EVP_CipherFinal_ex(cipher, nothing, &size) == 1;
}

void aead_encrypt(const uint8_t *key, const uint8_t *nonce, span context, span text, uint8_t *tag)
{
	aead_encrypt_with(AEAD_CHACHA20_POLY1305, key, nonce, context, text, text.data, tag);
}

bool aead_decrypt(const uint8_t *key, const uint8_t *nonce, span context, span text,
		  const uint8_t *tag)
{
	return aead_decrypt_with(AEAD_CHACHA20_POLY1305, key, nonce, context, text, tag);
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
