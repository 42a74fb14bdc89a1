// SPDX-License-Identifier: MIT
#include "fuzz/tangle_clients.h"

#include <stdio.h>

#include "common/listener.h"
#include "common/text.h"
#include "fuzz/fuzz.h"
#include "fuzz/loopback.h"
#include "tangle/cli/cli.h"
#include "tangle_client/publisher.h"

#define ADDRESS "[127.0.0.1]:1"
#define ZEROS "00000000000000000000000000000000"
#define CONTACT ADDRESS " " ZEROS ZEROS

static struct liar {
	struct event_base *base;
	struct connection *connection;
	Tangle__Message **answers;
	size_t count;
} liar;

/* The build gives main() this name. */
int tangle_cli_main(int argc, char **argv);

/* The linker sends these two here, so that a client's loop also runs the liar. */
struct event_base *__wrap_event_base_new(void);
struct event_base *__wrap_event_base_new(void)
{
	return liar.base;
}

void __wrap_event_base_free(struct event_base *base);
void __wrap_event_base_free(struct event_base *base)
{
}

static void hang_up(void)
{
	connection_free(liar.connection);
	liar.connection = NULL;
}

static void on_frame(void *context, span frame)
{
	struct arena arena = { 0 };

	if (!liar.count) {
		hang_up();
		return;
	}
	liar.count--;
	connection_send(liar.connection, message_pack(&arena, *liar.answers++));
	arena_release(&arena);
}

static void on_ended(void *context, enum connection_end end, const char *reason)
{
	hang_up();
}

static void on_call(void *context, int fd, span origin)
{
	static const struct connection_handlers handlers = { .frame = on_frame, .ended = on_ended };

	hang_up();
	liar.connection = connection_accept(
		&(struct connection_options){ liar.base, NULL, &handlers, NULL, MAX_TANGLE_FRAME },
		fd);
}

static const Tangle__Claim *make_claim(void *context, struct arena *arena)
{
	return MESSAGE_NEW(arena, tangle__claim);
}

static int publish(void)
{
	static struct signer author;

	signer_init(&author, (uint8_t[KEY_SIZE]){ 1 });

	struct publisher *publisher = publisher_open(
		liar.base, &(struct publish_settings){ CONTACT }, &author, make_claim, NULL);
	fuzz_require(publisher);
	loopback_settle(liar.base);
	publisher_close(publisher);
	return 0;
}

static int run_command(enum tangle_client_kind kind, bool json, span lines)
{
	char *const commands[][5] = {
		[CLIENT_STATUS] = { "status" },
		[CLIENT_INVITE] = { "invite" },
		[CLIENT_POST] = { "post", "text", "--wait=0" },
		[CLIENT_GET] = { "get", ZEROS ZEROS ZEROS },
		[CLIENT_GRAPH] = { "graph", "--output=/dev/null" },
		[CLIENT_DOT] = { "graph", "--output=/dev/null", "--dot" },
		[CLIENT_POLICY] = { "policy" },
		[CLIENT_AUDIT] = { "audit", "--wait=0" },
		[CLIENT_LINES] = { "post", "--lines", "--file", (char *)fuzz_file(lines) },
	};
	char *words[8] = { "pufcash-tangle", "--node=" CONTACT, "--json" };
	int count = 2 + json;

	for (char *const *word = commands[kind]; *word; word++)
		words[count++] = *word;
	job = (struct job){ 0 };
	fuzz_rewind_options();
	return tangle_cli_main(count, words);
}

int tangle_clients_run(struct event_base *base, uint32_t kind, span lines,
		       Tangle__Message **answers, size_t count)
{
	struct listener *listener = listener_open(base, ADDRESS, on_call, NULL);
	FILE *output = stdout, *errors = stderr;
	bool json = kind / CLIENT_KINDS % 2;
	char *printed, *rest;
	size_t size;

	liar = (struct liar){ base, NULL, answers, count };
	kind %= CLIENT_KINDS;
	stdout = stderr = open_memstream(&printed, &size);

	int status = kind == CLIENT_PUBLISHER ? publish() : run_command(kind, json, lines);
	fclose(stdout);
	stdout = output;
	stderr = errors;
	fuzz_require(strlen(printed) == size);
	for (rest = printed; rest;)
		fuzz_require(text_is_printable(strsep(&rest, "\n")));
	free(printed);
	hang_up();
	listener_close(listener);
	return status;
}
