// SPDX-License-Identifier: MIT
#include "ttp/batcher.h"

#include <sys/param.h>
#include <unistd.h>

#include "common/batch.h"
#include "common/clock.h"
#include "common/error.h"
#include "common/log.h"
#include "ttp/mint.h"

#define MAX_WAITING_BYTES (16 << 20)
/* Times that a batch may be refused without getting any smaller. */
#define MAX_FRUITLESS_TRIES 3
/* With so many users waiting, more are coming, and are read in groups this far apart. */
#define CROWD 8
#define NAP_US 4000

struct batcher {
	struct uplink *uplink;
	struct gauge *gauge;
	struct event *timer, *nap;
	int64_t woken_us;

	struct share_list waiting;
	size_t users, lots, tokens, bytes;
	int64_t due_ms;

	/* One batch is with the bank at a time, since each follows the one before. */
	struct share_list sent;
	struct arena arena;
	Wire__Batch *batch;
	uint64_t batch_number;
	uint32_t batch_users;
	int64_t closed_ms;
	int fruitless_tries;
};

static struct patron *patron_of(const struct share *share)
{
	return share->call->session->state;
}

static size_t bytes_of(const struct share *share)
{
	return share->call->size * 2 + sizeof(struct call) + 4096;
}

static void schedule(struct batcher *batcher)
{
	bool full = (int64_t)batcher->users >= batcher->uplink->ttp->settings.batch_users ||
		    batcher->tokens >= MAX_BATCH_TOKENS || batcher->lots >= MAX_BATCH_LOTS;
	int64_t wait_ms = full ? 0 : MAX(batcher->due_ms - clock_ms(), 0);

	if (TAILQ_EMPTY(&batcher->sent) && !TAILQ_EMPTY(&batcher->waiting))
		evtimer_add(batcher->timer, AFTER_MS(wait_ms));
}

/* Waking for each share costs a sixth of a busy TTP's time, and the share has to wait anyway. */
static void nap(evutil_socket_t fd, short what, void *context)
{
	struct batcher *batcher = context;
	int64_t left_us = batcher->woken_us + NAP_US - clock_us();

	if (left_us > 0)
		usleep(left_us);
	batcher->woken_us = clock_us();
}

static void refuse_all(struct share_list *shares, Wire__Code code, const char *reason)
{
	for (struct share *share = TAILQ_FIRST(shares), *next; share; share = next) {
		next = TAILQ_NEXT(share, neighbours);
		call_refuse(share->call, code, "%s", reason);
		call_finish(share->call);
	}
	TAILQ_INIT(shares);
}

static void answer(struct batcher *batcher, struct share *share, uint32_t users)
{
	struct call *call = share->call;
	Wire__Conversion *conversion = CALL_ANSWER(call, CONVERSION, conversion, conversion);

	conversion->n_envelopes = share->lot_count;
	conversion->envelopes = ARENA_NEW(&call->arena, span, share->lot_count);
	for (size_t i = 0; i < share->lot_count; i++)
		conversion->envelopes[i] = share->lots[i].envelope;
	conversion->batch_users = users;
	conversion->waited_ms = batcher->closed_ms - share->arrived_ms;
	conversion->load = gauge_read(batcher->gauge, &call->arena, clock_ms());
	TAILQ_REMOVE(&batcher->sent, share, neighbours);
	call_finish(call);
}

/* Returns whether any lot got its envelope. */
static bool hand_out(struct batcher *batcher, Wire__ConvertedLot *const *lots, size_t count,
		     bool replayed)
{
	bool progress = false;

	for (struct share *share = TAILQ_FIRST(&batcher->sent), *next; share; share = next) {
		size_t open_before = mint_hand_out(share, NULL, 0),
		       open = mint_hand_out(share, lots, count);

		next = TAILQ_NEXT(share, neighbours);
		progress |= open < open_before;
		patron_of(share)->has_replayed |= replayed && open < open_before;
		if (!open)
			answer(batcher, share, replayed ? 0 : batcher->batch_users);
	}
	return progress;
}

static void on_receipt(void *context, const Wire__Reply *reply);

/* A resend admits no new share, so replayed lots delay the others by one round trip. */
static void send_batch(struct batcher *batcher)
{
	struct uplink *uplink = batcher->uplink;
	int64_t started = clock_us();

	batcher->batch =
		mint_batch(uplink->ttp, &batcher->arena, &batcher->sent, uplink_head(uplink));
	if (!batcher->batch) {
		log_error("%s", error_text());
		refuse_all(&batcher->sent, WIRE__CODE__UNAVAILABLE,
			   "the TTP's token generator has failed");
		arena_release(&batcher->arena);
		return;
	}
	gauge_time_batch(batcher->gauge, batcher->batch->digests.len / PUF_TOKEN_SIZE,
			 clock_us() - started);
	batcher->batch->witness = uplink->witness;
	link_call(uplink->link, REQUEST(BATCH, batch, batcher->batch), WIRE__REPLY__BODY_BATCH,
		  BANK_TIMEOUT_MS, on_receipt, batcher);
}

/* For a wallet, any refusal by the bank means the same: try another TTP. */
static Wire__Code code_for_wallets(Wire__Code code)
{
	return code == WIRE__CODE__OUTCOME_UNKNOWN || code == WIRE__CODE__OVER_QUOTA ?
		       code :
		       WIRE__CODE__UNAVAILABLE;
}

static void on_receipt(void *context, const Wire__Reply *reply)
{
	struct batcher *batcher = context;
	const Wire__Witness *witness = reply->code ? NULL : reply->batch->witness;

	uplink_note(batcher->uplink, witness);
	if (!witness)
		refuse_all(&batcher->sent, code_for_wallets(reply->code), reply->reason);
	else if (batch_header_equal(witness->head, batcher->batch->header))
		hand_out(batcher, batcher->batch->lots, batcher->batch->n_lots, false);
	else if (!hand_out(batcher, reply->batch->repeats, reply->batch->n_repeats, true) &&
		 ++batcher->fruitless_tries == MAX_FRUITLESS_TRIES)
		refuse_all(&batcher->sent, WIRE__CODE__UNAVAILABLE,
			   "the bank does not take this TTP's batches");
	arena_release(&batcher->arena);
	if (!TAILQ_EMPTY(&batcher->sent))
		send_batch(batcher);
	schedule(batcher);
}

static void count_waiting(struct batcher *batcher, struct share *share, int change)
{
	struct patron *patron = patron_of(share);

	batcher->users -= !!patron->waiting;
	patron->waiting += change;
	batcher->users += !!patron->waiting;
	batcher->lots += change * share->lot_count;
	batcher->tokens += change * share->tokens;
	batcher->bytes += change * share->bytes;
}

static void take_shares(struct batcher *batcher, bool replayers, size_t *lots, size_t *tokens)
{
	for (struct share *share = TAILQ_FIRST(&batcher->waiting), *next; share; share = next) {
		struct patron *patron = patron_of(share);

		next = TAILQ_NEXT(share, neighbours);
		if (patron->has_replayed != replayers ||
		    *lots + share->lot_count > MAX_BATCH_LOTS ||
		    *tokens + share->tokens > MAX_BATCH_TOKENS)
			continue;
		count_waiting(batcher, share, -1);
		TAILQ_REMOVE(&batcher->waiting, share, neighbours);
		/* A wallet that has gone is taking these lots elsewhere. */
		if (!share->call->session->connection) {
			call_finish(share->call);
			continue;
		}
		TAILQ_INSERT_TAIL(&batcher->sent, share, neighbours);
		*lots += share->lot_count;
		*tokens += share->tokens;
		batcher->batch_users += patron->last_batch != batcher->batch_number;
		patron->last_batch = batcher->batch_number;
	}
}

static void close_batch(evutil_socket_t fd, short what, void *context)
{
	struct batcher *batcher = context;
	size_t lots = 0, tokens = 0;
	struct share *share;

	batcher->batch_number++;
	batcher->batch_users = 0;
	batcher->fruitless_tries = 0;
	batcher->closed_ms = clock_ms();
	/* Whoever has replayed a lot gets only the room that the others leave. */
	take_shares(batcher, false, &lots, &tokens);
	take_shares(batcher, true, &lots, &tokens);
	batcher->due_ms = INT64_MAX;
	TAILQ_FOREACH(share, &batcher->waiting, neighbours)
		batcher->due_ms = MIN(batcher->due_ms, share->due_ms);
	if (lots)
		send_batch(batcher);
	schedule(batcher);
}

void batcher_add(struct batcher *batcher, struct share *share)
{
	int64_t patience_ms = MIN(share->call->request->share->patience_ms, MAX_PATIENCE_MS);

	share->bytes = bytes_of(share);
	if (batcher->bytes + share->bytes >
	    MAX_WAITING_BYTES / (patron_of(share)->has_replayed ? 2 : 1)) {
		call_refuse(share->call, WIRE__CODE__BUSY, "the TTP's queue is full");
		call_finish(share->call);
		return;
	}
	share->arrived_ms = clock_ms();
	share->due_ms =
		share->arrived_ms + MAX(patience_ms, batcher->uplink->ttp->settings.batch_wait_ms);
	batcher->due_ms = MIN(batcher->due_ms, share->due_ms);
	count_waiting(batcher, share, 1);
	TAILQ_INSERT_TAIL(&batcher->waiting, share, neighbours);
	gauge_count_share(batcher->gauge, share->arrived_ms, share->tokens);
	schedule(batcher);
	if (batcher->users >= CROWD)
		evtimer_add(batcher->nap, AFTER_MS(0));
}

struct batcher *batcher_new(struct event_base *base, struct uplink *uplink, struct gauge *gauge)
{
	struct batcher *batcher = NEW(struct batcher);

	batcher->uplink = uplink;
	batcher->gauge = gauge;
	batcher->timer = evtimer_new(base, close_batch, batcher);
	batcher->nap = evtimer_new(base, nap, batcher);
	batcher->due_ms = INT64_MAX;
	TAILQ_INIT(&batcher->waiting);
	TAILQ_INIT(&batcher->sent);
	return batcher;
}

void batcher_free(struct batcher *batcher)
{
	if (!batcher)
		return;
	refuse_all(&batcher->waiting, WIRE__CODE__UNAVAILABLE, "the TTP is stopping");
	event_free(batcher->timer);
	event_free(batcher->nap);
	free(batcher);
}
