// SPDX-License-Identifier: MIT
#include <openssl/evp.h>

#include "common/frames.h"
#include "common/lot.h"
#include "common/tree.h"
#include "learn/random.h"
#include "support/shell.h"

static int release(void **state)
{
	arena_release(&test_arena);
	return 0;
}

static void fill(struct rng *rng, span bytes)
{
	for (size_t i = 0; i < bytes.len; i++)
		bytes.data[i] = rng_below(rng, 256);
}

static int compare(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct digest));
}

/* The definition, a block at a time. */
static void slow_step(unsigned int key_number, uint8_t *block)
{
	EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
	uint8_t key[16], encrypted[32];
	int size;

	HASH(SPAN(key), "tree key", SPAN_NUMBER(key_number));
	assert_true(EVP_EncryptInit_ex2(context, EVP_aes_128_ecb(), key, NULL, NULL));
	assert_true(EVP_EncryptUpdate(context, encrypted, &size, block, TOKEN_SIZE));
	for (size_t i = 0; i < TOKEN_SIZE; i++)
		block[i] ^= encrypted[i];
	EVP_CIPHER_CTX_free(context);
}

static void any_run_of_leaves_has_the_digests_of_the_definition(void **state)
{
	struct rng rng;

	rng_seed(&rng, 1, 0);
	for (int round = 0; round < 60; round++) {
		struct tree_node root = { round % LADDER_RUNGS }, nodes[TREE_MAX_CUT];
		uint32_t size = ladder_size(root.height), first = rng_below(&rng, size);
		uint32_t count = 1 + rng_below(&rng, size - first < 3000 ? size - first : 3000);
		struct digest *digests = ARENA_NEW(&test_arena, struct digest, count);

		fill(&rng, SPAN(root.value));

		span cut = SPAN_AT(nodes, tree_cut(&root, first, count, nodes) * sizeof(*nodes));
		assert_int_equal(tree_count(cut), count);
		tree_digests(cut, digests);
		qsort(digests, count, sizeof(*digests), compare);
		assert_true(digests_ascend(digests, count));

		/* The leaves at and just beyond each end. */
		int64_t probes[] = { first - 1LL, first, first + count / 2, first + count - 1,
				     first + count };
		for (size_t i = 0; i < COUNT_OF(probes); i++) {
			struct tree_node node = root;

			if (probes[i] < 0 || probes[i] >= size)
				continue;
			while (node.height--)
				slow_step(probes[i] / ladder_size(node.height) % 10, node.value);
			slow_step(10, node.value);
			assert_int_equal(
				!!bsearch(node.value, digests, count, sizeof(*digests), compare),
				i > 0 && i < 4);
		}
	}
}

static void the_worst_cut_fits_and_bad_nodes_are_refused(void **state)
{
	struct tree_node root = { LADDER_RUNGS - 1 }, nodes[TREE_MAX_CUT];

	assert_int_equal(tree_cut(&root, 1, LADDER_MAX_LOT - 2, nodes), 9 * 4 + 8 + 9 * 4);
	assert_int_equal(tree_cut(&root, 0, LADDER_MAX_LOT, nodes), 1);
	assert_int_equal(tree_count(SPAN_AT(nodes, sizeof(root) - 1)), -1);
	root.height++;
	assert_int_equal(tree_count(SPAN(root)), -1);
}

static void digests_sort_and_are_found_even_when_crowded(void **state)
{
	struct rng rng;

	rng_seed(&rng, 2, 0);
	for (size_t count = 1; count < 20000; count = count * 3 + 1) {
		struct digest *digests = ARENA_NEW(&test_arena, struct digest, count);
		struct digest *sorted = ARENA_NEW(&test_arena, struct digest, count);
		uint32_t *positions = ARENA_NEW(&test_arena, uint32_t, count);

		fill(&rng, SPAN_AT(digests, count * sizeof(*digests)));
		for (size_t i = 0; i < count && i < 100; i++)
			memset(&digests[i], 0xff, 9);
		digests_sort(digests, count, sorted);
		assert_true(digests_ascend(sorted, count));
		assert_true(digests_find(sorted, count, digests, count, positions));
		for (size_t i = 0; i < count; i++)
			assert_memory_equal(&sorted[positions[i]], &digests[i], sizeof(*digests));
		digests[rng_below(&rng, count)].bytes[15] ^= 1;
		assert_false(digests_find(sorted, count, digests, count, positions));
	}
	assert_false(digests_ascend((struct digest[2]){ 0 }, 2));
}

static void an_envelope_opens_only_whole_and_under_its_key(void **state)
{
	uint8_t key[KEY_SIZE] = { 1 }, other[KEY_SIZE] = { 2 }, nonce[NONCE_SIZE] = { 3 };

	for (int locked = 0; locked < 2; locked++) {
		struct envelope envelope = { locked, 1ULL << 41, 100,
					     { 9 },  locked * 7, locked * 500 },
				opened;
		span sealed = envelope_seal(&test_arena, key, nonce, &envelope);

		assert_int_equal(envelope_open(key, sealed, &opened), 0);
		assert_true(opened.locked == locked && opened.batch == envelope.batch &&
			    opened.size == 100 && opened.value[0] == 9 &&
			    opened.first == envelope.first &&
			    opened.certificate_size == envelope.certificate_size);
		assert_int_equal(envelope_open(other, sealed, &opened), -1);
		assert_int_equal(envelope_open(key, SPAN_AT(sealed.data, sealed.len - 1), &opened),
				 -1);
		for (size_t i = 0; i < sealed.len; i++) {
			sealed.data[i] ^= 1;
			assert_int_equal(envelope_open(key, sealed, &opened), -1);
			sealed.data[i] ^= 1;
		}
	}
}

static void pour(struct frames *into, span bytes)
{
	if (!bytes.data)
		fail_msg("there is nothing to pour");
	memcpy(frames_room(into, bytes.len).data, bytes.data, bytes.len);
	into->end += bytes.len;
}

static void send_in_pieces_and_replay(enum aead aead)
{
	struct frames out = { .aead = aead }, in = { .aead = aead };
	span message = SPAN_TEXT("a token"), frame;

	frames_seal(&out, SPAN_TEXT("secret"), SPAN_TEXT("binding"), "there");
	frames_seal(&in, SPAN_TEXT("secret"), SPAN_TEXT("binding"), "there");
	frames_push(&out, message);

	span wire = SPAN_AT(out.bytes, out.end);
	assert_null(memmem(wire.data, wire.len, message.data, message.len));
	for (size_t i = 0; i < wire.len; i++) {
		assert_int_equal(frames_pop(&in, message.len, &frame), 0);
		pour(&in, SPAN_AT(wire.data + i, 1));
	}
	assert_int_equal(frames_pop(&in, message.len - 1, &frame), -1);
	assert_int_equal(frames_pop(&in, message.len, &frame), 1);
	assert_true(span_equal(frame, message));
	pour(&in, wire);
	assert_int_equal(frames_pop(&in, message.len, &frame), -1);
	frames_release(&in);
	frames_release(&out);
}

static void sealed_frames_arrive_in_pieces_and_cannot_be_replayed(void **state)
{
	send_in_pieces_and_replay(AEAD_CHACHA20_POLY1305);
	send_in_pieces_and_replay(AEAD_AES_256_GCM);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_run_of_leaves_has_the_digests_of_the_definition),
		cmocka_unit_test(the_worst_cut_fits_and_bad_nodes_are_refused),
		cmocka_unit_test(digests_sort_and_are_found_even_when_crowded),
		cmocka_unit_test(an_envelope_opens_only_whole_and_under_its_key),
		cmocka_unit_test(sealed_frames_arrive_in_pieces_and_cannot_be_replayed),
	};

	return cmocka_run_group_tests(tests, NULL, release);
}
