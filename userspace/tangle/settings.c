// SPDX-License-Identifier: MIT
#include "tangle/settings.h"

#include <puf.h>

#include "common/config.h"
#include "common/error.h"
#include "common/text.h"
#include "learn/tips/dag.h"

static int compare_keys(const void *a, const void *b)
{
	return memcmp(a, b, KEY_SIZE);
}

static int parse_members(struct tangle_settings *settings, char *list)
{
	for (const char *key; (key = strtok_r(list, " ,\t", &list)); settings->member_count++) {
		if (settings->member_count == MAX_MEMBERS)
			return fail("a network has up to %d members", MAX_MEMBERS);
		if (text_parse_hex(key, SPAN(settings->members[settings->member_count])))
			return fail("member: %s", error_text());
	}
	qsort(settings->members, settings->member_count, KEY_SIZE, compare_keys);
	for (int i = 1; i < settings->member_count; i++)
		if (!compare_keys(settings->members[i - 1], settings->members[i]))
			return fail("a member is listed twice");
	if (settings->peer_count && !settings->member_count)
		return fail(
			"a node with peers needs the network's members; copy what 'pufcash-tangle invite' prints on a peer");
	return 0;
}

static int parse_lists(struct tangle_settings *settings, struct arena *arena, const char *peers,
		       const char *members, const char *bank)
{
	struct genesis *genesis = &settings->genesis;

	if (!text_is_printable(genesis->name))
		return fail("the network's name has a control character");
	if (bank) {
		genesis->bank_key = arena_span(arena, KEY_SIZE);
		if (text_parse_hex(bank, genesis->bank_key))
			return fail("bank: %s; it is the key that 'pufcash-admin status' prints",
				    error_text());
	}
	genesis_derive(genesis);
	settings->peer_count = contacts_parse(arena, peers, settings->peers);
	if (settings->peer_count < 0)
		return -1;
	return parse_members(settings, arena_text(arena, "%s", members));
}

int tangle_settings_load(struct tangle_settings *settings, struct arena *arena, const char *path)
{
	struct genesis *genesis = &settings->genesis;
	const char *peers = NULL, *members = "", *bank = NULL;
	const struct setting table[] = {
		{ "tangle", "device", .text = &settings->device },
		{ "tangle", "listen", .text = &settings->listen },
		{ "tangle", "peer", .text = &peers, .repeats = true },
		{ "tangle", "keep", .number = &settings->keep, 0, MAX_BUNDLE_NUMBER },
		{ "network", "name", .text = &genesis->name, .verbatim = true },
		{ "network", "work", .number = &genesis->work_bits, 0, MAX_WORK_BITS },
		{ "network", "parents", .number = &genesis->parents, 2, DAG_MAX_PARENTS - 1 },
		{ "network", "bank", .text = &bank },
		{ "network", "member", .text = &members, .repeats = true },
		{ "metrics", "listen", .text = &settings->metrics },
		{ "limits", "guests", .number = &settings->max_guests, 2, 4096 },
		{ "limits", "timeout_ms", .number = &settings->timeout_ms, 2000, 3600000 },
		{ NULL },
	};

	*settings = (struct tangle_settings){
		.device = PUF_DEFAULT_DEVICE,
		.listen = TANGLE_LISTEN,
		.keep = 2000000,
		.max_guests = 32,
		.timeout_ms = 20000,
		.genesis = { .name = "pufcash", .work_bits = 12, .parents = 2 },
	};
	if (config_load(arena, path, table))
		return -1;
	if (parse_lists(settings, arena, peers, members, bank))
		return fail("%s: %s", path, error_text());
	return 0;
}

void tangle_settings_hash_members(const struct tangle_settings *settings, uint8_t *hash)
{
	HASH(SPAN_AT(hash, HASH_SIZE), "tangle members",
	     SPAN_AT(settings->members, settings->member_count * KEY_SIZE));
}
