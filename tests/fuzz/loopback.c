// SPDX-License-Identifier: MIT
#include "fuzz/loopback.h"

#include "common/frames.h"
#include "common/listener.h"
#include "common/message.h"
#include "fuzz/fuzz.h"

#define MAX_LISTENERS 8
/* Passes of the loop in which no frame moves: timers and control sockets take a few. */
#define QUIET_PASSES 5
/* More than any script needs, so that two parties that never stop talking are a finding. */
#define MAX_PASSES 100000

struct connection {
	struct connection_options options;
	struct connection *peer;
	struct event *wake;
	struct frames in;
	uint8_t peer_key[KEY_SIZE];
	bool dialled, greeted, paused, in_handler, freed;
};

struct listener {
	char *address;
	listener_handler *accepted;
	void *context;
};

void (*loopback_tap)(bool from_server, span frame);
uint8_t loopback_caller_key[KEY_SIZE];

static struct listener listeners[MAX_LISTENERS];
static struct connection *knocking;
static const Wire__Reply *lie;
static span garbage;
static uint32_t cut;
static bool moved;

void loopback_tamper(const Fuzz__Step *step)
{
	if (!step || step->lie)
		lie = step ? step->lie : NULL;
	garbage = step ? step->garbage : NO_SPAN;
	cut = step ? step->cut : 0;
}

void loopback_settle(struct event_base *base)
{
	for (int quiet = 0, passes = 0; quiet < QUIET_PASSES; quiet = moved ? 0 : quiet + 1) {
		fuzz_require(++passes < MAX_PASSES);
		moved = false;
		event_base_loop(base, EVLOOP_NONBLOCK | EVLOOP_ONCE);
	}
}

static void wake(struct connection *connection)
{
	moved = true;
	evtimer_add(connection->wake, &(struct timeval){ 0 });
}

static void on_wake(evutil_socket_t fd, short what, void *context)
{
	struct connection *connection = context;
	const struct connection_options *options = &connection->options;
	int found = 0;
	span frame;

	connection->in_handler = moved = true;
	if (connection->peer && !connection->greeted && options->handlers->ready)
		options->handlers->ready(options->context);
	connection->greeted = true;
	while (!connection->freed && !connection->paused &&
	       (found = frames_pop(&connection->in, options->frame_limit, &frame)) > 0)
		options->handlers->frame(options->context, frame);
	if (!connection->freed && (found < 0 || !connection->peer))
		options->handlers->ended(options->context,
					 found < 0 ? CONNECTION_BAD_FRAME : CONNECTION_LOST,
					 "ended");
	connection->in_handler = false;
	if (connection->freed)
		connection_free(connection);
}

static struct connection *create(const struct connection_options *options)
{
	struct connection *connection = NEW(struct connection);

	connection->options = *options;
	connection->wake = evtimer_new(options->base, on_wake, connection);
	wake(connection);
	return connection;
}

struct connection *connection_dial(const struct connection_options *options, const char *address,
				   const uint8_t *pinned_key)
{
	knocking = create(options);
	knocking->dialled = true;
	memcpy(knocking->peer_key, pinned_key, KEY_SIZE);
	for (struct listener *listener = listeners; listener < listeners + MAX_LISTENERS;
	     listener++)
		if (listener->address && !strcmp(listener->address, address))
			listener->accepted(listener->context, -1, SPAN_TEXT("here"));
	return knocking;
}

struct connection *connection_accept(const struct connection_options *options, int fd)
{
	knocking->peer = create(options);
	knocking->peer->peer = knocking;
	memcpy(knocking->peer->peer_key, loopback_caller_key, KEY_SIZE);
	return knocking->peer;
}

static void sever(struct connection *connection)
{
	if (!connection->peer)
		return;
	wake(connection);
	wake(connection->peer);
	connection->peer->peer = NULL;
	connection->peer = NULL;
}

void connection_free(struct connection *connection)
{
	if (!connection)
		return;
	connection->freed = true;
	if (connection->in_handler)
		return;
	sever(connection);
	event_free(connection->wake);
	frames_release(&connection->in);
	free(connection);
}

static span falsify(struct arena *arena, span frame)
{
	const Wire__Reply *truth = MESSAGE_UNPACK(arena, wire__reply, frame);
	Wire__Reply told = *lie;

	fuzz_require(truth);
	if (lie->body_case ? lie->body_case != truth->body_case : !truth->id)
		return frame;
	told.id = truth->id;
	lie = NULL;
	return message_pack(arena, &told);
}

void connection_send(struct connection *connection, span frame)
{
	struct arena arena = { 0 };

	if (loopback_tap)
		loopback_tap(!connection->dialled, frame);
	if (cut && !--cut)
		sever(connection);
	if (!connection->peer)
		return;
	if (lie && !connection->dialled)
		frame = falsify(&arena, frame);
	frames_push(&connection->peer->in, garbage.len ? garbage : frame);
	garbage = NO_SPAN;
	wake(connection->peer);
	arena_release(&arena);
}

size_t connection_backlog(const struct connection *connection)
{
	return 0;
}

uint64_t connection_traffic(const struct connection *connection)
{
	return 0;
}

void connection_pause(struct connection *connection, bool paused)
{
	if (connection->paused && !paused)
		wake(connection);
	connection->paused = paused;
}

void connection_set_frame_limit(struct connection *connection, size_t limit)
{
	connection->options.frame_limit = limit;
}

void connection_set_timeout(struct connection *connection, int timeout_ms)
{
}

bool connection_peer_key(const struct connection *connection, uint8_t *key)
{
	memcpy(key, connection->peer_key, KEY_SIZE);
	return true;
}

void connection_binding(const struct connection *connection, uint8_t *binding)
{
	memset(binding, 0, HASH_SIZE);
}

void connection_seal(struct connection *connection, span secret)
{
}

SSL_CTX *tls_context_new(const char *protocol, const struct signer *identity, bool mutual)
{
	return NULL;
}

struct listener *listener_open(struct event_base *base, const char *address,
			       listener_handler *accepted, void *context)
{
	struct listener *listener = listeners;

	while (listener->address)
		fuzz_require(++listener < listeners + MAX_LISTENERS);
	*listener = (struct listener){ alloc_text("%s", address), accepted, context };
	return listener;
}

void listener_close(struct listener *listener)
{
	if (!listener)
		return;
	free(listener->address);
	listener->address = NULL;
}

int listener_port(const struct listener *listener)
{
	return 1;
}
