// SPDX-License-Identifier: MIT
#include "common/tls.h"

#if OPENSSL_VERSION_NUMBER >= 0x30500000
#define GROUPS "X25519MLKEM768:X25519"
#else
#define GROUPS "X25519"
#endif

/* In the dialling end's order. A Cortex-A9 has no AES instructions. */
#ifdef __arm__
#define CIPHERS "TLS_CHACHA20_POLY1305_SHA256:TLS_AES_256_GCM_SHA384"
#else
#define CIPHERS "TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256"
#endif

static void use_identity(SSL_CTX *context, const struct signer *identity)
{
	uint8_t seed[KEY_SIZE];

	signer_get_seed(identity, seed);

	EVP_PKEY *key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, seed, sizeof(seed));
	X509 *certificate = X509_new();

	WIPE(seed);
	crypto_must(key && certificate);

	X509_NAME *name = X509_get_subject_name(certificate);
	crypto_must(X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"pufcash",
					       -1, -1, 0) &&
		    X509_set_issuer_name(certificate, name) &&
		    ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
		    ASN1_TIME_set_string(X509_getm_notBefore(certificate), "700101000000Z") &&
		    ASN1_TIME_set_string(X509_getm_notAfter(certificate), "99991231235959Z") &&
		    X509_set_pubkey(certificate, key) && X509_sign(certificate, key, NULL) &&
		    SSL_CTX_use_certificate(context, certificate) &&
		    SSL_CTX_use_PrivateKey(context, key));
	X509_free(certificate);
	EVP_PKEY_free(key);
}

/* The handshake still proves that the peer holds its key, which the connection then compares. */
static int skip_chain(X509_STORE_CTX *store, void *unused)
{
	return 1;
}

static int select_protocol(SSL *ssl, const uint8_t **out, uint8_t *out_size, const uint8_t *offers,
			   unsigned int size, void *protocol)
{
	for (unsigned int at = 0; at < size && offers[at] < size - at; at += 1 + offers[at]) {
		if (span_equal(SPAN_AT(offers + at + 1, offers[at]), SPAN_TEXT(protocol))) {
			*out = offers + at + 1;
			*out_size = offers[at];
			return SSL_TLSEXT_ERR_OK;
		}
	}
	return SSL_TLSEXT_ERR_ALERT_FATAL;
}

SSL_CTX *tls_context_new(const char *protocol, const struct signer *identity, bool mutual)
{
	SSL_CTX *context = SSL_CTX_new(TLS_method());
	char *offer = alloc_text("%c%s", (int)strlen(protocol), protocol);

	/* No tickets: a resumed session would tie one visit to another. */
	crypto_must(context && SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) &&
		    SSL_CTX_set1_groups_list(context, GROUPS) &&
		    SSL_CTX_set_ciphersuites(context, CIPHERS) &&
		    SSL_CTX_set1_sigalgs_list(context, "ed25519") &&
		    SSL_CTX_set_num_tickets(context, 0) &&
		    !SSL_CTX_set_alpn_protos(context, (uint8_t *)offer, strlen(offer)));
	free(offer);
	SSL_CTX_set_alpn_select_cb(context, select_protocol, (void *)protocol);
	SSL_CTX_set_cert_verify_callback(context, skip_chain, NULL);
	SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
	SSL_CTX_set_read_ahead(context, 1);
	SSL_CTX_clear_options(context, SSL_OP_ENABLE_MIDDLEBOX_COMPAT);
	SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF);
	SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE |
					  SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
					  SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
	if (identity)
		use_identity(context, identity);
	if (mutual)
		SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT,
				   NULL);
	return context;
}

bool tls_peer_key(SSL *ssl, uint8_t *key)
{
	X509 *certificate = SSL_get0_peer_certificate(ssl);
	EVP_PKEY *peer = certificate ? X509_get0_pubkey(certificate) : NULL;
	size_t size = KEY_SIZE;

	return peer && EVP_PKEY_is_a(peer, "ED25519") &&
	       EVP_PKEY_get_raw_public_key(peer, key, &size);
}

enum aead tls_aead(SSL *ssl)
{
	return SSL_CIPHER_get_cipher_nid(SSL_get_current_cipher(ssl)) == NID_aes_256_gcm ?
		       AEAD_AES_256_GCM :
		       AEAD_CHACHA20_POLY1305;
}
