/* SPDX-License-Identifier: MIT */
#ifndef COMMON_SERVER_H
#define COMMON_SERVER_H

/* The answering side of wire.proto. */

#include <sys/queue.h>

#include "common/connection.h"
#include "common/message.h"
#include "common/metrics.h"

struct server;

/* One client. It outlives its connection until its last call is finished. */
struct session {
	struct server *server;
	struct connection *connection; /* NULL once the client has gone */
	uint8_t origin[8];
	bool logged_in;
	unsigned int open_calls;
	void *state; /* the service's own: zeroed, of state_size bytes, and wiped at the end */
	TAILQ_ENTRY(session) neighbours;
};

/* One request. The service may keep it for as long as it likes, and must finish it. */
struct call {
	struct arena arena;
	struct session *session;
	const Wire__Request *request;
	size_t size; /* of the request, on the wire */
	Wire__Reply reply;
	span login_secret; /* set, with the frame limit, to log the session in with this reply */
	size_t login_frame_limit;
	TAILQ_ENTRY(call) neighbours; /* for the service's queues */
};

TAILQ_HEAD(call_queue, call);

struct server_options {
	struct event_base *base;
	const char *address;
	const struct signer *identity;
	size_t max_connections;
	size_t stranger_frame_limit; /* before login */
	size_t state_size;
	void (*serve)(void *context, struct call *call);
	void (*release_state)(void *state); /* optional */
	void *context;
};

struct server_counts {
	size_t connections;
	uint64_t answers, refusals; /* refusals are answers too */
};

struct server *server_open(const struct server_options *options);
/* Finish every call first. */
void server_close(struct server *server);
const struct server_counts *server_counts(const struct server *server);
/* Adds the counts to a service's metrics. */
void server_report(const struct server *server, struct metrics_page *page);
int server_port(const struct server *server);

/* Makes a message of type wire__@type the reply's @field, and returns it. */
#define CALL_ANSWER(call, CASE, field, type)                 \
	((call)->reply.body_case = WIRE__REPLY__BODY_##CASE, \
	 (call)->reply.field = MESSAGE_NEW(&(call)->arena, wire__##type))

/* Makes the reply an error, dropping whatever was in it. */
void call_refuse(struct call *call, Wire__Code code, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
/* Sends the reply and frees the call. A refused stranger is disconnected. */
void call_finish(struct call *call);

#endif
