// SPDX-License-Identifier: MIT
/* Ed25519 and X25519. libsodium makes keys and checks signatures in half of OpenSSL's time. */
#include <sodium.h>

#include "common/crypto.h"

void signer_init(struct signer *signer, const uint8_t *seed)
{
	_Static_assert(sizeof(signer->secret) == crypto_sign_SECRETKEYBYTES, "libsodium's size");
	crypto_start_sodium();
	crypto_must(!crypto_sign_seed_keypair(signer->public_key, signer->secret, seed));
}

void signer_release(struct signer *signer)
{
	WIPE(signer->secret);
}

void signer_get_seed(const struct signer *signer, uint8_t *seed)
{
	crypto_must(!crypto_sign_ed25519_sk_to_seed(seed, signer->secret));
}

void signer_sign(const struct signer *signer, const uint8_t *hash, uint8_t *signature)
{
	crypto_must(!crypto_sign_detached(signature, NULL, hash, HASH_SIZE, signer->secret));
}

bool signature_is_valid(span public_key, const uint8_t *hash, span signature)
{
	crypto_start_sodium();
	return public_key.len == KEY_SIZE && signature.len == SIGNATURE_SIZE &&
	       !crypto_sign_verify_detached(signature.data, hash, HASH_SIZE, public_key.data);
}

void exchange_public_key(uint8_t *public_key, const uint8_t *secret)
{
	crypto_start_sodium();
	crypto_must(!crypto_scalarmult_base(public_key, secret));
}

bool exchange_agree(uint8_t *shared, const uint8_t *secret, const uint8_t *peer_key)
{
	crypto_start_sodium();
	return !crypto_scalarmult(shared, secret, peer_key);
}
