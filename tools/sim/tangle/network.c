// SPDX-License-Identifier: MIT
#include "sim/tangle/network.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/support.h"

/* The paper's 1,000 transactions fit whole, so its learner sees every tip. */
#define LEAST_CAPACITY 1024
#define DELAYS_HELD 32
/* The deviation of tip times under URTS at a rate of 10, by which the paper measures. */
#define URTS_SIGMA 1.239
#define STALE_AGE 10

static void keep_lost_tip(void *context, dag_id id, const struct dag_status *status)
{
	struct network *network = context;

	if (!(status->flags & DAG_TIP))
		return;
	if (network->lost_count == network->lost_capacity) {
		network->lost_capacity = 2 * network->lost_capacity + 64;
		network->lost_tips =
			reallocate(network->lost_tips, network->lost_capacity, sizeof(double));
	}
	network->lost_tips[network->lost_count++] = network->issued[id & (network->capacity - 1)];
}

static uint32_t ring_capacity(const struct network_config *config)
{
	double wanted = config->capacity;
	uint32_t capacity = DAG_MIN_CAPACITY;

	if (!config->capacity)
		wanted = fmax(LEAST_CAPACITY, DELAYS_HELD * config->lambda);
	while (capacity < wanted && capacity < DAG_MAX_CAPACITY)
		capacity *= 2;
	return capacity;
}

void network_init(struct network *network, const struct network_config *config,
		  struct tip_selector *selector)
{
	struct dag_config dag_config = {
		.capacity = ring_capacity(config),
		.max_parents = config->picks + 1,
		.delay = 1,
		.suspect_bursts = config->suspect_bursts,
		.retire = keep_lost_tip,
		.context = network,
	};

	*network = (struct network){
		.dag = dag_new(&dag_config),
		.selector = selector,
		.lambda = config->lambda,
		.misled = config->misled,
		.capacity = dag_config.capacity,
	};
	dag_config.retire = NULL;
	if (network->misled)
		network->misled_dag = dag_new(&dag_config);
	if (!network->dag || (network->misled && !network->misled_dag))
		fail("cannot make the DAG: %s", strerror(errno));
	network->issued = allocate(network->capacity, sizeof(double));
	network->approved = allocate(network->capacity, sizeof(bool));
	rng_seed(&network->arrivals, config->seed, 2 * config->run);
	rng_seed(&network->choices, config->seed, 2 * config->run + 1);
	network_add(network, NULL, 0);
	network->now = dag_config.delay;
}

void network_release(struct network *network)
{
	dag_free(network->dag);
	dag_free(network->misled_dag);
	free(network->issued);
	free(network->approved);
	free(network->lost_tips);
}

double network_next_arrival(struct network *network)
{
	return network->now + rng_exponential(&network->arrivals) / network->lambda;
}

void network_select(struct network *network, struct tip_choice *choice)
{
	bool misled = network->misled && rng_chance(&network->choices, network->misled);
	struct dag *dag = misled ? network->misled_dag : network->dag;

	if (tip_select(network->selector, dag, network->now, &network->choices, choice))
		fail("the ring holds nothing fit to approve; raise --capacity");
}

/* Tips are counted as the paper counts them: after each arrival, hidden ones too. */
static void count_choice(struct network *network, const struct tip_choice *choice)
{
	struct network_counts *counts = &network->counts;

	counts->selections++;
	counts->tips += network->unapproved;
	counts->weighted_picks += choice->weighted_picks;
	counts->unweighted_picks += choice->unweighted_picks;
	counts->direct_picks += choice->direct_picks;
	counts->arms[choice->arm]++;
}

dag_id network_add(struct network *network, const dag_id *parents, unsigned int count)
{
	struct dag_transaction transaction = {
		.parents = parents,
		.parent_count = count,
		.rank = rng_next(&network->choices),
	};
	dag_id id = dag_add(network->dag, &transaction, network->now);
	size_t mask = network->capacity - 1;

	if (network->misled)
		dag_add(network->misled_dag, &transaction, network->now);
	for (unsigned int i = 0; i < count; i++) {
		network->unapproved -= !network->approved[parents[i] & mask];
		network->approved[parents[i] & mask] = true;
	}
	network->unapproved++;
	network->approved[id & mask] = false;
	network->issued[id & mask] = network->now;
	return id;
}

void network_add_rival(struct network *network, dag_id first, dag_id second)
{
	size_t mask = network->capacity - 1;
	bool overtakes = network->issued[second & mask] - network->issued[first & mask] < 1;

	dag_add_rival(network->dag, first, second);
	if (network->misled)
		dag_add_rival(network->misled_dag, overtakes ? second : first,
			      overtakes ? first : second);
}

void network_grow(struct network *network, unsigned int count)
{
	struct tip_choice choice;

	while (count--) {
		network->now = network_next_arrival(network);
		network_select(network, &choice);
		network_add(network, choice.parents, choice.count);
		count_choice(network, &choice);
	}
}

struct network_outcome network_finish(struct network *network)
{
	const struct network_counts *counts = &network->counts;
	double other_picks = counts->unweighted_picks + counts->direct_picks, mean = 0;
	const struct dag_status tip = { .flags = DAG_TIP };
	struct network_outcome outcome = {
		.mean_tips = counts->tips / counts->selections,
		.non_walk_share = other_picks / (other_picks + counts->weighted_picks),
	};

	dag_advance(network->dag, network->now + DAG_LONGEST_SILENCE);
	for (dag_id id = 0; (id = dag_next(network->dag, DAG_TIP, id)) != DAG_NONE; id++)
		keep_lost_tip(network, id, &tip);

	for (size_t i = 0; i < network->lost_count; i++)
		mean += network->lost_tips[i] / network->lost_count;
	for (size_t i = 0; i < network->lost_count; i++) {
		outcome.left_behind += network->lost_tips[i] < mean - 3 * URTS_SIGMA;
		outcome.stale_tips += network->lost_tips[i] < network->now - STALE_AGE;
	}
	return outcome;
}
