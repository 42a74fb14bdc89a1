/* SPDX-License-Identifier: MIT */
#ifndef COMMON_CRYPTO_H
#define COMMON_CRYPTO_H

/* Thin covers over libraries. Every use names its purpose in a label, and no two share one. */

#include "common/memory.h"

#define HASH_SIZE 32
#define KEY_SIZE 32
#define SIGNATURE_SIZE 64
#define NONCE_SIZE 12
#define TAG_SIZE 16
#define SEAL_OVERHEAD (NONCE_SIZE + TAG_SIZE)

/* For library calls that fail only when memory runs out. */
void crypto_must(bool succeeded);
/* Before any call into libsodium. */
void crypto_start_sodium(void);

void random_fill(span bytes);
/* In constant time. */
bool secret_equal(span a, span b);

/* SHA-256, or HMAC-SHA-256, of the label and the length-prefixed parts, cut to fit @out. A key has
 * 1 to 64 bytes. */
void hash_parts(span out, const char *label, const span *parts, size_t count);
void derive_parts(span out, span key, const char *label, const span *parts, size_t count);
#define HASH(out, label, ...) hash_parts(out, label, LIST_OF(span, __VA_ARGS__))
#define DERIVE(out, key, label, ...) derive_parts(out, key, label, LIST_OF(span, __VA_ARGS__))

enum aead {
	AEAD_CHACHA20_POLY1305,
	AEAD_AES_256_GCM
};

/* For streams. Writes as many bytes as @text has to @out, which may be the text itself. */
void aead_encrypt_with(enum aead aead, const uint8_t *key, const uint8_t *nonce, span text,
		       uint8_t *out, uint8_t *tag);
bool aead_decrypt_with(enum aead aead, const uint8_t *key, const uint8_t *nonce, span text,
		       const uint8_t *tag);
/* ChaCha20-Poly1305 in place, for short messages. */
void aead_encrypt(const uint8_t *key, const uint8_t *nonce, span context, span text, uint8_t *tag);
bool aead_decrypt(const uint8_t *key, const uint8_t *nonce, span context, span text,
		  const uint8_t *tag);
/* The same with a random nonce, adding SEAL_OVERHEAD bytes. */
span seal(struct arena *arena, const uint8_t *key, span context, span plain);
int unseal(struct arena *arena, const uint8_t *key, span context, span sealed, span *plain);

/* Ed25519. What is signed is always a labelled hash. */
struct signer {
	uint8_t secret[2 * KEY_SIZE];
	uint8_t public_key[KEY_SIZE];
};

void signer_init(struct signer *signer, const uint8_t *seed);
void signer_release(struct signer *signer);
void signer_get_seed(const struct signer *signer, uint8_t *seed);
void signer_sign(const struct signer *signer, const uint8_t *hash, uint8_t *signature);
bool signature_is_valid(span public_key, const uint8_t *hash, span signature);

/* X25519. Agreement fails for a peer's key of low order. */
void exchange_public_key(uint8_t *public_key, const uint8_t *secret);
bool exchange_agree(uint8_t *shared, const uint8_t *secret, const uint8_t *peer_key);

#endif
