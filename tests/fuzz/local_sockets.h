/* SPDX-License-Identifier: MIT */
#ifndef FUZZ_LOCAL_SOCKETS_H
#define FUZZ_LOCAL_SOCKETS_H

/* Puts Unix sockets under code that dials and listens, so that a million inputs take no port. */

#include "common/span.h"

/* What the next connect() will find sent already, followed by the end of the stream. */
void local_sockets_prepare(span answer);
/* The other end of the last connect(). Close it. */
int local_sockets_answer(void);
/* A new connection to the last evconnlistener_new_bind(). Close it. */
int local_sockets_call(void);

#endif
