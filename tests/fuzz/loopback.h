/* SPDX-License-Identifier: MIT */
#ifndef FUZZ_LOOPBACK_H
#define FUZZ_LOOPBACK_H

/*
 * Stands in for connection.c, listener.c and tls.c. Frames pass in memory, so no address that a
 * fuzzer makes up is ever dialled, and they can be tampered with on the way.
 */

#include "common/connection.h"
#include "fuzz/script.pb-c.h"

/* Takes the lie, garbage and cut of a step that lasts until the next call. NULL ends them. */
void loopback_tamper(const Fuzz__Step *step);
/* Runs the loop until nothing is on its way. */
void loopback_settle(struct event_base *base);

/* The key that the next connection to be dialled shows. */
extern uint8_t loopback_caller_key[KEY_SIZE];
/* If set, it sees each frame that is sent. */
extern void (*loopback_tap)(bool from_server, span frame);

#endif
