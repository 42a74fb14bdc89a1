// SPDX-License-Identifier: MIT
/* The node as a whole. */
#include <inttypes.h>
#include <stdio.h>

#include "common/error.h"
#include "common/file.h"
#include "common/text.h"
#include "learn/tips/rules.h"
#include "tangle/cli/cli.h"

static Tangle__Status *fetch_status(void)
{
	const Tangle__Message *answer =
		ASK(&job.arena, TANGLE_MESSAGE(ASK_STATUS, ask_status, true), STATUS);

	return answer ? answer->status : NULL;
}

static const char *printable(const char *text)
{
	return text_make_printable(arena_text(&job.arena, "%s", text));
}

static void show_text(json_object *json, const char *key, const char *label, const char *text)
{
	json_set_text(json, key, text);
	if (!job.json && text)
		printf("%-14s %s\n", label, text);
}

static void show_count(json_object *json, const char *key, const char *label, int64_t count)
{
	json_set_number(json, key, count);
	if (!job.json)
		printf("%-14s %" PRId64 "\n", label, count);
}

static void show_peer(json_object *json, const Tangle__Peer *peer)
{
	json_set_text(json, "address", printable(peer->address));
	json_set_text(json, "key", job_hex(peer->key));
	json_set_flag(json, "connected", peer->connected);
	json_object_object_add(json, "round_trip_ms", json_object_new_double(peer->round_trip_ms));
	if (!job.json)
		printf("%-14s %s, %s\n", "Peer", printable(peer->address),
		       peer->connected ? "connected" : "not connected");
}

int command_status(char **arguments)
{
	const Tangle__Status *status = fetch_status();

	if (!status)
		return -1;

	json_object *json = json_object_new_object();
	show_text(json, "network", "Network", printable(status->network));
	json_set_text(json, "genesis", job_hex(status->genesis));
	show_text(json, "key", "Key", job_hex(status->key));
	show_text(json, "bank", "Bank", status->bank.len ? job_hex(status->bank) : NULL);
	show_count(json, "work", "Work bits", status->work);
	show_count(json, "parents", "Parents", status->parents);
	show_count(json, "members", "Members", status->n_members);
	show_count(json, "quorum", "Quorum", status->quorum);
	show_count(json, "transactions", "Transactions", status->transactions);
	show_count(json, "unconfirmed", "Unconfirmed", status->unconfirmed);
	show_count(json, "pruned", "Pruned", status->pruned);
	show_count(json, "conflicts", "Conflicts", status->conflicts);
	show_count(json, "records", "Audit records", status->records);
	show_text(json, "checksum", "Checksum",
		  arena_text(&job.arena, "%016" PRIx64, status->checksum));
	show_count(json, "tips", "Tips", status->tips);
	show_count(json, "delay_ms", "Delay h (ms)",
		   status->delay_ms > 0 && status->delay_ms < INT32_MAX ? status->delay_ms : 0);
	show_count(json, "orphans", "Orphans", status->orphans);
	show_count(json, "refused", "Refused", status->refused);
	show_count(json, "guests", "Guests", status->guests);

	json_object *peers = json_set_array(json, "peers");
	for (size_t i = 0; i < status->n_peers; i++)
		show_peer(json_append_object(peers), status->peers[i]);
	return job_finish(json);
}

static int print_result(const char *key, const char *text)
{
	json_object *json = json_object_new_object();

	json_set_text(json, key, text);
	if (!job.json)
		puts(text);
	return job_finish(json);
}

int command_key(char **arguments)
{
	return job_locate() ? -1 : print_result("key", job_hex(SPAN(job.node.key)));
}

int command_invite(char **arguments)
{
	const Tangle__Status *status = fetch_status();
	struct arena *arena = &job.arena;

	if (!status)
		return -1;

	const char *text = arena_text(arena, "[network]\nname = %s\nwork = %u\nparents = %u\n",
				      printable(status->network), status->work, status->parents);
	if (status->bank.len)
		text = arena_text(arena, "%sbank = %s\n", text, job_hex(status->bank));
	for (size_t i = 0; i < status->n_members && i < MAX_CONTACTS; i++)
		text = arena_text(arena, "%smember = %s\n", text, job_hex(status->members[i]));
	return print_result("settings", arena_text(arena, "%s[tangle]\npeer = %s %s", text,
						   job.node.address, job_hex(SPAN(job.node.key))));
}

/* The text without its last newline, unless it could command a terminal. */
static const char *printable_lines(span bytes)
{
	char *flat = arena_alloc(&job.arena, bytes.len + 1, 1);

	for (size_t i = 0; i < bytes.len; i++)
		flat[i] = (char)(bytes.data[i] == '\n' ? ' ' : bytes.data[i]);
	if (bytes.len && bytes.data[bytes.len - 1] == '\n' && strlen(flat) == bytes.len &&
	    text_is_printable(flat))
		return arena_text(&job.arena, "%.*s", (int)bytes.len - 1, (const char *)bytes.data);
	return fail_null("the node's answer makes no sense");
}

int command_policy(char **arguments)
{
	const Tangle__Message *answer;
	span text;

	if (!arguments[0])
		answer = ASK(&job.arena, TANGLE_MESSAGE(ASK_POLICY, ask_policy, true), POLICY);
	else if (file_read(&job.arena, arguments[0], RULES_MAX_SIZE / 2, &text))
		return -1;
	else
		answer = ASK(&job.arena, TANGLE_MESSAGE(LOAD_POLICY, load_policy, text), POLICY);
	if (!answer)
		return arguments[0] ? fail("cannot load %s: %s", arguments[0], error_text()) : -1;

	const char *rules = printable_lines(answer->policy);
	if (!rules)
		return -1;
	if (job.output)
		return file_write(job.output, answer->policy);
	if (arguments[0] && !job.json)
		return print_result("",
				    "The node now runs that policy, and goes on learning from it.");
	return print_result("policy", rules);
}
