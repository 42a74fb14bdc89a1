// SPDX-License-Identifier: MIT
#include "common/server.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "common/listener.h"

#define STRANGER_TIMEOUT_MS 30000
#define IDLE_TIMEOUT_MS 600000
/* A client that leaves this much unread is not heard until it catches up. */
#define MAX_BACKLOG (256 << 10)

TAILQ_HEAD(session_list, session);

struct server {
	struct server_options options;
	SSL_CTX *tls;
	struct listener *listener;
	struct session_list strangers, members; /* oldest first */
	struct server_counts counts;
};

static struct session_list *list_of(struct session *session)
{
	return session->logged_in ? &session->server->members : &session->server->strangers;
}

static void free_if_unused(struct session *session)
{
	const struct server_options *options = &session->server->options;

	if (session->connection || session->open_calls)
		return;
	if (options->release_state)
		options->release_state(session->state);
	free_wiped(session->state, options->state_size);
	free(session);
}

static void disconnect(struct session *session)
{
	TAILQ_REMOVE(list_of(session), session, neighbours);
	session->server->counts.connections--;
	connection_free(session->connection);
	session->connection = NULL;
	free_if_unused(session);
}

static void regulate(void *context)
{
	struct session *session = context;

	connection_pause(session->connection,
			 session->open_calls >= (session->logged_in ? MAX_OPEN_REQUESTS : 1) ||
				 connection_backlog(session->connection) > MAX_BACKLOG);
}

static void log_in(struct session *session, const struct call *call)
{
	TAILQ_REMOVE(list_of(session), session, neighbours);
	session->logged_in = true;
	TAILQ_INSERT_TAIL(list_of(session), session, neighbours);
	connection_seal(session->connection, call->login_secret);
	connection_set_frame_limit(session->connection, call->login_frame_limit);
}

void call_refuse(struct call *call, Wire__Code code, const char *format, ...)
{
	va_list arguments;
	char reason[512];

	va_start(arguments, format);
	vsnprintf(reason, sizeof(reason), format, arguments);
	va_end(arguments);
	call->reply.code = code;
	call->reply.reason = arena_text(&call->arena, "%s", reason);
	call->reply.body_case = WIRE__REPLY__BODY__NOT_SET;
	call->login_secret = NO_SPAN;
}

void call_finish(struct call *call)
{
	struct session *session = call->session;

	session->open_calls--;
	session->server->counts.answers++;
	session->server->counts.refusals += !!call->reply.code;
	if (session->connection) {
		connection_send(session->connection, message_pack(&call->arena, &call->reply));
		if (call->login_secret.len)
			log_in(session, call);
		if (session->logged_in)
			connection_set_timeout(session->connection, IDLE_TIMEOUT_MS);
		if (call->reply.code && !session->logged_in)
			disconnect(session);
		else
			regulate(session);
	} else {
		free_if_unused(session);
	}
	arena_release(&call->arena);
	free(call);
}

static void on_frame(void *context, span frame)
{
	struct session *session = context;
	struct call *call = NEW(struct call);

	session->open_calls++;
	regulate(session);
	call->session = session;
	call->request = MESSAGE_UNPACK(&call->arena, wire__request, frame);
	call->size = frame.len;
	wire__reply__init(&call->reply);
	call->reply.id = call->request ? call->request->id : 0;
	if (call->request && call->request->body_case) {
		session->server->options.serve(session->server->options.context, call);
		return;
	}
	call_refuse(call, WIRE__CODE__MALFORMED, "the request is malformed, or of an unknown kind");
	call_finish(call);
}

static void on_ended(void *context, enum connection_end end, const char *reason)
{
	struct session *session = context;

	if (end == CONNECTION_BAD_FRAME) {
		Wire__Reply reply = WIRE__REPLY__INIT;
		struct arena arena = { 0 };

		reply.code = WIRE__CODE__MALFORMED;
		reply.reason = (char *)reason;
		connection_send(session->connection, message_pack(&arena, &reply));
		arena_release(&arena);
	}
	disconnect(session);
}

static void on_accept(void *context, int fd, span origin)
{
	static const struct connection_handlers handlers = { .frame = on_frame,
							     .drained = regulate,
							     .ended = on_ended };
	struct server *server = context;

	/* Idle strangers must not keep anyone out, so the oldest makes room. */
	if (server->counts.connections >= server->options.max_connections) {
		if (TAILQ_EMPTY(&server->strangers)) {
			close(fd);
			return;
		}
		disconnect(TAILQ_FIRST(&server->strangers));
	}

	struct session *session = NEW(struct session);
	struct connection_options options = {
		.base = server->options.base,
		.tls = server->tls,
		.handlers = &handlers,
		.context = session,
		.frame_limit = server->options.stranger_frame_limit,
		.timeout_ms = STRANGER_TIMEOUT_MS,
	};

	session->server = server;
	session->state = alloc_zeroed(server->options.state_size, 1);
	session->connection = connection_accept(&options, fd);
	memcpy(session->origin, origin.data, origin.len);
	TAILQ_INSERT_TAIL(&server->strangers, session, neighbours);
	server->counts.connections++;
}

struct server *server_open(const struct server_options *options)
{
	struct server *server = NEW(struct server);

	server->options = *options;
	TAILQ_INIT(&server->strangers);
	TAILQ_INIT(&server->members);
	server->tls = tls_context_new(WIRE_PROTOCOL, options->identity, false);
	server->listener = listener_open(options->base, options->address, on_accept, server);
	if (server->listener)
		return server;
	server_close(server);
	return NULL;
}

static void disconnect_all(struct session_list *sessions)
{
	for (struct session *session = TAILQ_FIRST(sessions), *next; session; session = next) {
		next = TAILQ_NEXT(session, neighbours);
		disconnect(session);
	}
}

void server_close(struct server *server)
{
	if (!server)
		return;
	listener_close(server->listener);
	disconnect_all(&server->strangers);
	disconnect_all(&server->members);
	SSL_CTX_free(server->tls);
	free(server);
}

const struct server_counts *server_counts(const struct server *server)
{
	return &server->counts;
}

void server_report(const struct server *server, struct metrics_page *page)
{
	const struct server_counts *counts = &server->counts;

	metrics_add(page, "connection_limit", "The most clients that may be connected.",
		    server->options.max_connections);
	metrics_add_coarse(page, "connections", "Clients connected, rounded down.",
			   counts->connections);
	metrics_add_coarse(page, "answers_total", "Requests answered, rounded down.",
			   counts->answers);
	metrics_add_coarse(page, "refusals_total", "Requests refused, rounded down.",
			   counts->refusals);
}

int server_port(const struct server *server)
{
	return listener_port(server->listener);
}
