/* SPDX-License-Identifier: MIT */
#ifndef FUZZ_TANGLE_CLIENTS_H
#define FUZZ_TANGLE_CLIENTS_H

/* The commands of pufcash-tangle, and a service's publisher, against a node that says anything. */

#include <event2/event.h>

#include "tangle_client/protocol.h"

enum tangle_client_kind {
	CLIENT_STATUS,
	CLIENT_INVITE,
	CLIENT_POST,
	CLIENT_GET,
	CLIENT_GRAPH,
	CLIENT_DOT,
	CLIENT_POLICY,
	CLIENT_AUDIT,
	CLIENT_PUBLISHER,
	CLIENT_LINES,
	CLIENT_KINDS /* add it for --json */
};

/* The linker gives event_base_new() to the clients, and this name to the true one. */
struct event_base *__real_event_base_new(void);

/* Returns the exit status. Fails if what the client prints could command a terminal. */
int tangle_clients_run(struct event_base *base, uint32_t kind, span lines,
		       Tangle__Message **answers, size_t count);

#endif
