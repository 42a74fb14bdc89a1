// SPDX-License-Identifier: MIT
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "learn/tips/ring.h"

#define BURST_SPAN (1.0 / 16)
#define BURST_SIGMAS 6
#define BURST_LEAST 8
/* The sums over tips are taken afresh this often, before rounding errors show. */
#define ORIGIN_LIFETIME 1000
#define FLOOR_INTERVAL 32
#define SHORTEST_RATE_SPAN 0.25
/* A wild jump of the caller's clock must not cost ours its precision. */
#define LONGEST_STEP 1000

static bool config_is_valid(const struct dag_config *config)
{
	return config->capacity >= DAG_MIN_CAPACITY && config->capacity <= DAG_MAX_CAPACITY &&
	       !(config->capacity & (config->capacity - 1)) && config->max_parents >= 2 &&
	       config->max_parents <= DAG_MAX_PARENTS && config->delay > 0;
}

static bool allocate_set(struct slot_set *set, uint32_t capacity)
{
	set->mask = capacity - 1;
	set->words = calloc(capacity / 64, sizeof(*set->words));
	return set->words;
}

static bool allocate_ring(struct dag *dag)
{
	uint32_t capacity = dag->config.capacity, edges;

	while (1u << dag->edge_bits < dag->config.max_parents)
		dag->edge_bits++;
	edges = capacity << dag->edge_bits;

	dag->entries = calloc(capacity, sizeof(*dag->entries));
	dag->distances = calloc(edges, sizeof(*dag->distances));
	dag->next_edges = calloc(edges, sizeof(*dag->next_edges));
	dag->strangers = calloc(capacity, sizeof(*dag->strangers));
	dag->misses = calloc(capacity, sizeof(*dag->misses));
	dag->rivalries = calloc(capacity, sizeof(*dag->rivalries));
	return dag->entries && dag->distances && dag->next_edges && dag->strangers && dag->misses &&
	       dag->rivalries && allocate_set(&dag->tips, capacity) &&
	       allocate_set(&dag->waiting, capacity) && allocate_set(&dag->contested, capacity);
}

struct dag *dag_new(const struct dag_config *config)
{
	dag_id first = config->first_id;
	struct dag *dag;

	if (!config_is_valid(config)) {
		errno = EINVAL;
		return NULL;
	}
	dag = malloc(sizeof(*dag));
	if (!dag)
		return NULL;

	*dag = (struct dag){
		.config = *config,
		.mask = config->capacity - 1,
		.oldest = first,
		.visible = first,
		.next = first,
		.window_begin = first,
		.window_end = first,
		.batch_end = first,
	};
	if (!allocate_ring(dag)) {
		dag_free(dag);
		errno = ENOMEM;
		return NULL;
	}
	return dag;
}

void dag_free(struct dag *dag)
{
	if (!dag)
		return;
	free(dag->entries);
	free(dag->distances);
	free(dag->next_edges);
	free(dag->strangers);
	free(dag->misses);
	free(dag->rivalries);
	free(dag->tips.words);
	free(dag->waiting.words);
	free(dag->contested.words);
	free(dag);
}

void dag_set_delay(struct dag *dag, double delay)
{
	if (delay > 0)
		dag->config.delay = delay;
}

static void count_tip(struct dag *dag, dag_id id, double sign)
{
	double received = ring_entry(dag, id)->received - dag->origin;

	dag->tip_sum += sign * received;
	dag->tip_squares += sign * received * received;
}

static void set_tip(struct dag *dag, dag_id id, bool tip)
{
	if (slot_set_put(&dag->tips, id, tip))
		count_tip(dag, id, tip ? 1 : -1);
}

static void move_origin(struct dag *dag)
{
	dag->origin = dag->clock;
	dag->tip_sum = 0;
	dag->tip_squares = 0;
	for (dag_id id = dag->oldest; (id = dag_next(dag, DAG_TIP, id)) != DAG_NONE; id++)
		count_tip(dag, id, 1);
}

static void reveal_one(struct dag *dag)
{
	dag_id id = dag->visible, parents[DAG_MAX_PARENTS];
	unsigned int count = dag_parents(dag, id, parents);

	weights_reveal(dag);
	ring_entry(dag, id)->flags &= ~DAG_HIDDEN;
	for (unsigned int i = 0; i < count; i++)
		set_tip(dag, parents[i], false);
	set_tip(dag, id, true);
	conflicts_inherit(dag, id, parents, count);
	dag->verdicts_stale |= dag->contested.count;

	if (++dag->visible % FLOOR_INTERVAL == 0) {
		slot_set_raise_floor(&dag->tips, dag->oldest, dag->visible);
		slot_set_raise_floor(&dag->waiting, dag->oldest, dag->visible);
	}
}

static void run_clock(struct dag *dag, double now)
{
	double step = (now - dag->now) / dag->config.delay;

	if (!isfinite(now))
		return;
	dag->now = now;
	if (step <= 0 || dag->next == dag->oldest)
		return;

	dag->elapsed += step < LONGEST_STEP ? step : LONGEST_STEP;
	if (dag->silence + step < DAG_LONGEST_SILENCE) {
		dag->clock += step;
		dag->silence += step;
	} else {
		dag->clock += DAG_LONGEST_SILENCE - dag->silence;
		dag->silence = DAG_LONGEST_SILENCE;
	}
}

static dag_id skip_older(const struct dag *dag, dag_id id, double age)
{
	while (id < dag->visible && ring_age(dag, id) > age)
		id++;
	return id;
}

void dag_advance(struct dag *dag, double now)
{
	run_clock(dag, now);
	while (dag->visible < dag->next && ring_age(dag, dag->visible) >= 1)
		reveal_one(dag);

	dag->window_begin = skip_older(dag, dag->window_begin, DAG_WINDOW_OLD);
	dag->window_end = skip_older(dag, dag->window_end, DAG_WINDOW_YOUNG);
	if (dag->clock - dag->origin > ORIGIN_LIFETIME)
		move_origin(dag);
	conflicts_judge(dag);
}

static void retire_oldest(struct dag *dag)
{
	dag_id id = dag->oldest;
	struct dag_status status;

	conflicts_retire(dag);
	if (dag->config.retire && dag_inspect(dag, id, &status))
		dag->config.retire(dag->config.context, id, &status);

	set_tip(dag, id, false);
	slot_set_put(&dag->waiting, id, false);
	dag->oldest++;
	dag->window_begin += dag->window_begin == id;
	dag->window_end += dag->window_end == id;
}

static bool has_distance(const uint32_t *distances, unsigned int count, uint32_t distance)
{
	for (unsigned int i = 0; i < count; i++)
		if (distances[i] == distance)
			return true;
	return false;
}

/* Returns whether the transaction is lazy. */
static bool record_parents(struct dag *dag, dag_id id, const struct dag_transaction *transaction)
{
	uint32_t *distances = ring_distances(dag, id);
	bool lazy = transaction->parent_count > 0;
	unsigned int count = 0;

	for (unsigned int i = 0; i < transaction->parent_count; i++) {
		uint32_t edge = ring_edges(dag, id) + count;
		dag_id parent = transaction->parents[i];

		if (parent < dag->oldest || has_distance(distances, count, id - parent))
			continue;
		distances[count++] = id - parent;
		dag->next_edges[edge] = ring_entry(dag, parent)->first_edge;
		ring_entry(dag, parent)->first_edge = edge;
		lazy &= parent < dag->window_begin;
	}
	while (count < dag->config.max_parents)
		distances[count++] = 0;
	return lazy;
}

double ring_rate(const struct dag *dag)
{
	double span = ring_age(dag, dag->oldest);

	/* Visible transactions are at least 1 old. */
	span = (span < DAG_WINDOW_YOUNG ? span : DAG_WINDOW_YOUNG) - 1;
	return (uint32_t)(dag->visible - dag->window_end) /
	       (span > SHORTEST_RATE_SPAN ? span : SHORTEST_RATE_SPAN);
}

static bool came_at_once(const struct dag *dag, double count)
{
	return count <= (uint32_t)(dag->next - dag->visible) &&
	       ring_age(dag, dag->next - (uint32_t)count) <= BURST_SPAN;
}

static void suspect_burst(struct dag *dag)
{
	double rate, size;
	dag_id first;

	/* In its first moments the DAG does not know the usual rate. */
	if (dag->clock < DAG_WINDOW_YOUNG || !came_at_once(dag, BURST_LEAST))
		return;
	rate = ring_rate(dag);
	size = rate + BURST_SIGMAS * sqrt(rate) + BURST_LEAST;
	if (!came_at_once(dag, size))
		return;

	first = dag->next - (uint32_t)size;
	for (dag_id id = first > dag->burst_end ? first : dag->burst_end; id < dag->next; id++)
		dag_suspect(dag, id);
	dag->burst_end = dag->next;
}

static bool parents_are_valid(const struct dag *dag, const struct dag_transaction *transaction)
{
	if (transaction->parent_count > dag->config.max_parents)
		return false;
	for (unsigned int i = 0; i < transaction->parent_count; i++)
		if (transaction->parents[i] >= dag->next)
			return false;
	return true;
}

/* The caller cannot have known of a loser that left the ring during this very call. */
static bool approves_retired_loser(const struct dag *dag, const struct dag_transaction *transaction)
{
	for (unsigned int i = 0; i < transaction->parent_count; i++)
		if (transaction->parents[i] == dag->oldest - 1)
			return ring_entry(dag, dag->oldest - 1)->flags & DAG_CONFLICTING;
	return false;
}

dag_id dag_add(struct dag *dag, const struct dag_transaction *transaction, double now)
{
	uint32_t flags = transaction->flags & (DAG_TRUSTED | DAG_REJECTED);
	dag_id id = dag->next;
	uint32_t slot = id & dag->mask;

	if (!parents_are_valid(dag, transaction))
		return DAG_NONE;

	dag_advance(dag, now);
	if (id - dag->oldest == dag->config.capacity) {
		retire_oldest(dag);
		if (approves_retired_loser(dag, transaction))
			flags |= DAG_REJECTED;
	}

	if (record_parents(dag, id, transaction) && !(flags & DAG_TRUSTED))
		flags |= DAG_LAZY;
	dag->entries[slot] = (struct entry){ dag->clock, NO_EDGE, flags | DAG_HIDDEN };
	dag->rivalries[slot] = (struct rivalry){ transaction->rank, slot, slot };
	dag->silence = 0;
	dag->next++;

	if (dag->visible == dag->oldest || dag->next - dag->visible > dag->config.capacity / 2)
		reveal_one(dag);
	if (dag->config.suspect_bursts)
		suspect_burst(dag);
	return id;
}
