// SPDX-License-Identifier: MIT
#include "bank/teller.h"

#include "bank/claims.h"
#include "bank/dispatch.h"
#include "bank/gate.h"
#include "bank/marks.h"
#include "bank/token_store.h"
#include "common/clock.h"
#include "common/error.h"
#include "common/log.h"

#define UPKEEP_MS 1000
#define COMPACT_AFTER_MS 5000
/* With this many requests in a group the bank is busy, and fewer commits serve everyone sooner. */
#define BUSY_GROUP 4

struct teller {
	struct bank *bank;
	struct gate *gate;
	struct server *server;
	struct call_queue queue;
	struct event *commit, *upkeep;
	int64_t next_commit_ms;
	bool failing;
};

static int serve_queue(struct bank *bank, void *context)
{
	struct call_queue *queue = context;
	struct call *call;

	TAILQ_FOREACH(call, queue, neighbours)
		dispatch(bank, call);
	return 0;
}

static void note_result(struct teller *teller, int result)
{
	if (result && !teller->failing)
		log_error("%s", error_text());
	teller->failing = result;
}

static void commit_group(evutil_socket_t fd, short what, void *context)
{
	struct teller *teller = context;
	enum db_access access = DB_READ;
	int64_t started = clock_ms();
	struct call *call, *next;
	size_t count = 0;

	TAILQ_FOREACH(call, &teller->queue, neighbours)
		if (dispatch_writes(call))
			access = DB_WRITE;

	int result = bank_transact(teller->bank, access, serve_queue, &teller->queue);
	char *cause = result ? alloc_text("%s", error_text()) : NULL;

	note_result(teller, result);
	for (call = TAILQ_FIRST(&teller->queue); call; call = next, count++) {
		next = TAILQ_NEXT(call, neighbours);
		if (result)
			call_refuse(call, WIRE__CODE__OUTCOME_UNKNOWN, "the bank's %.200s", cause);
		call_finish(call);
	}
	free(cause);
	TAILQ_INIT(&teller->queue);
	teller->next_commit_ms =
		count >= BUSY_GROUP ? started + teller->bank->settings.commit_interval_ms : 0;
}

static void enqueue(struct teller *teller, struct call *call)
{
	int64_t wait_ms = teller->next_commit_ms - clock_ms();

	/* Even with no wait, a timer fires only after every ready socket has been read. */
	if (TAILQ_EMPTY(&teller->queue))
		evtimer_add(teller->commit, AFTER_MS(wait_ms > 0 ? wait_ms : 0));
	TAILQ_INSERT_TAIL(&teller->queue, call, neighbours);
}

static void on_call(void *context, struct call *call)
{
	struct teller *teller = context;

	if (call->session->logged_in) {
		enqueue(teller, call);
		return;
	}
	if (call->request->body_case == WIRE__REQUEST__BODY_LOGIN)
		gate_serve(teller->gate, call);
	else
		call_refuse(call, WIRE__CODE__NOT_ALLOWED, "log in first");
	call_finish(call);
}

static int keep_up(struct bank *bank, void *context)
{
	if (bank->state.hold)
		return 0;
	bank->state.changes += token_store_compact(bank->tokens, COMPACT_AFTER_MS);
	marks_settle(bank->db);
	claims_collect(bank);
	return 0;
}

static void on_upkeep(evutil_socket_t fd, short what, void *context)
{
	struct teller *teller = context;

	note_result(teller, bank_transact(teller->bank, DB_WRITE, keep_up, NULL));
}

struct teller *teller_open(struct event_base *base, struct bank *bank)
{
	struct teller *teller = NEW(struct teller);

	teller->bank = bank;
	teller->gate = gate_new(bank);
	TAILQ_INIT(&teller->queue);
	teller->commit = evtimer_new(base, commit_group, teller);
	teller->upkeep = event_new(base, -1, EV_PERSIST, on_upkeep, teller);
	evtimer_add(teller->upkeep, AFTER_MS(UPKEEP_MS));
	teller->server = server_open(&(struct server_options){
		.base = base,
		.address = bank->settings.listen,
		.identity = &bank->signer,
		.max_connections = bank->settings.max_connections,
		.stranger_frame_limit = MAX_LOGIN_FRAME,
		.state_size = sizeof(struct visitor),
		.serve = on_call,
		.release_state = visitor_release,
		.context = teller,
	});
	if (teller->server)
		return teller;
	teller_close(teller);
	return NULL;
}

void teller_close(struct teller *teller)
{
	if (!teller)
		return;
	if (!TAILQ_EMPTY(&teller->queue))
		commit_group(-1, 0, teller);
	server_close(teller->server);
	gate_free(teller->gate);
	event_free(teller->commit);
	event_free(teller->upkeep);
	free(teller);
}

const struct server *teller_server(const struct teller *teller)
{
	return teller->server;
}
