// SPDX-License-Identifier: MIT
#include "sim/tangle/attacker.h"

#include <math.h>
#include <stdlib.h>

#include "sim/support.h"

/* Lazy tips approve what came before this, and the payment that they contest comes then. */
#define LAZY_PAYMENT_TIME 5.0
#define CONSISTENCY_ATTEMPTS 8
#define ATTACKER_RUNS (UINT64_C(1) << 60)

enum side {
	PAYMENT,
	RIVAL
};

enum mark {
	APPROVES_PAYMENT = 1 << PAYMENT,
	APPROVES_RIVAL = 1 << RIVAL,
	APPROVES_BOTH = APPROVES_PAYMENT | APPROVES_RIVAL,
	BY_ATTACKER = 4,
};

struct branch {
	/* The payment or its rival; the newest on the branch by the attacker, and by anyone else.
	 */
	dag_id root, own, honest;
	unsigned int weight, honest_count;
};

struct battle {
	const struct attack *attack;
	struct network network;
	struct rng rng;
	/* By id. The ring holds the whole run. */
	uint8_t *marks;
	dag_id newest;
	struct branch branches[2];
	/* The payment's parents, where the rival attaches too. */
	struct tip_choice fork;
	/* Transactions made and not yet published, and when they will be. */
	unsigned int withheld;
	double release_time;
	unsigned int published, honest_count, honest_parents, attacker_parents;
};

static unsigned int sides_of(const struct battle *battle, const dag_id *ids, unsigned int count)
{
	unsigned int sides = 0;

	while (count--)
		sides |= battle->marks[ids[count]] & APPROVES_BOTH;
	return sides;
}

static dag_id add(struct battle *battle, const dag_id *parents, unsigned int count,
		  unsigned int marks)
{
	dag_id id = network_add(&battle->network, parents, count);

	if (id >= battle->network.capacity)
		fail("the run does not fit in the DAG; lower --transactions or --share");
	marks |= sides_of(battle, parents, count);
	battle->marks[id] = marks;
	battle->newest = id;

	for (enum side side = PAYMENT; side <= RIVAL; side++) {
		struct branch *branch = &battle->branches[side];

		if (!(marks & 1u << side))
			continue;
		branch->weight++;
		*(marks & BY_ATTACKER ? &branch->own : &branch->honest) = id;
	}
	return id;
}

/* No issuer approves both spends. It keeps its first parent and selects the others again. */
static void make_consistent(struct battle *battle, struct tip_choice *choice)
{
	for (int attempt = 0; sides_of(battle, choice->parents, choice->count) == APPROVES_BOTH;
	     attempt++) {
		dag_id first = choice->parents[0];

		if (attempt == CONSISTENCY_ATTEMPTS) {
			choice->count = 1;
			return;
		}
		network_select(&battle->network, choice);
		choice->parents[0] = first;
	}
}

static bool is_out(const struct battle *battle, enum side side)
{
	return battle->branches[side].weight > 0;
}

static void issue_honest(struct battle *battle)
{
	struct tip_choice choice;
	dag_id id;

	network_select(&battle->network, &choice);
	make_consistent(battle, &choice);
	id = add(battle, choice.parents, choice.count, 0);
	if (!is_out(battle, RIVAL))
		return;

	battle->honest_count++;
	for (enum side side = PAYMENT; side <= RIVAL; side++)
		battle->branches[side].honest_count += battle->marks[id] >> side & 1;
	battle->honest_parents += choice.count;
	for (unsigned int i = 0; i < choice.count; i++)
		battle->attacker_parents += !!(battle->marks[choice.parents[i]] & BY_ATTACKER);
}

static void spend(struct battle *battle, enum side side)
{
	struct branch *branches = battle->branches;

	if (side == PAYMENT)
		network_select(&battle->network, &battle->fork);
	branches[side].root =
		add(battle, battle->fork.parents, battle->fork.count, BY_ATTACKER | 1u << side);
	branches[side].honest = battle->fork.parents[0];
	if (side == RIVAL)
		network_add_rival(&battle->network, branches[PAYMENT].root, branches[RIVAL].root);
}

static enum side lighter_side(const struct battle *battle)
{
	return battle->branches[RIVAL].weight < battle->branches[PAYMENT].weight ? RIVAL : PAYMENT;
}

/* The newest honest transaction that does not approve the rival. */
static dag_id fresh_parent(const struct battle *battle)
{
	dag_id id = battle->newest;

	while (battle->marks[id] & (BY_ATTACKER | APPROVES_RIVAL))
		id--;
	return id;
}

/* Every other lazy or spam tip is clean, so that refusing conflicts does not stop them all. */
static void choose_parents(struct battle *battle, dag_id parents[2])
{
	const struct branch *rival = &battle->branches[RIVAL];
	bool clean = battle->published++ % 2;

	switch (battle->attack->kind) {
	case ATTACK_PARASITE:
		parents[0] = rival->own;
		parents[1] = rival->honest;
		break;
	case ATTACK_SPLITTING:
		parents[0] = battle->branches[lighter_side(battle)].own;
		parents[1] = battle->branches[lighter_side(battle)].honest;
		break;
	case ATTACK_LAZY:
		parents[0] = rng_below(&battle->rng, battle->branches[PAYMENT].root);
		parents[1] = clean ? parents[0] : rival->root;
		break;
	default:
		parents[0] = clean ? fresh_parent(battle) : rival->root;
		parents[1] = clean ? parents[0] : rival->honest;
	}
}

static void issue_attacker(struct battle *battle)
{
	dag_id parents[2];

	battle->withheld++;
	if (battle->network.now < battle->release_time)
		return;
	if (battle->attack->kind == ATTACK_SPAM)
		battle->release_time += battle->attack->secrecy;

	for (; battle->withheld; battle->withheld--) {
		if (!is_out(battle, RIVAL)) {
			spend(battle, RIVAL);
			continue;
		}
		choose_parents(battle, parents);
		add(battle, parents, 2, BY_ATTACKER);
	}
}

static double attacker_rate(const struct attack *attack)
{
	return tangle_settings.lambda * attack->share / (1 - attack->share);
}

static void fight(struct battle *battle)
{
	const struct attack *attack = battle->attack;
	double payment_time = attack->kind == ATTACK_LAZY ? LAZY_PAYMENT_TIME : ATTACK_START;
	double attacker_time = ATTACK_START;
	struct network *network = &battle->network;

	battle->release_time = ATTACK_START;
	if (attack->kind == ATTACK_PARASITE || attack->kind == ATTACK_SPAM)
		battle->release_time += attack->secrecy;

	for (unsigned int i = 1; i < attack->transactions; i++) {
		double honest_time = network_next_arrival(network);

		if (!is_out(battle, PAYMENT) && payment_time <= honest_time) {
			network->now = payment_time;
			spend(battle, PAYMENT);
		}
		while (attacker_time <= honest_time) {
			network->now = attacker_time;
			issue_attacker(battle);
			attacker_time += rng_exponential(&battle->rng) / attacker_rate(attack);
		}
		network->now = honest_time;
		issue_honest(battle);
	}
}

static struct attack_outcome judge(const struct battle *battle)
{
	bool splitting = battle->attack->kind == ATTACK_SPLITTING;
	enum side side = splitting ? lighter_side(battle) : RIVAL;
	const struct branch *branch = &battle->branches[side], *other = &battle->branches[!side];
	struct attack_outcome outcome = {
		.branch_approval = branch->honest_count / fmax(battle->honest_count, 1),
		.attacker_parents = battle->attacker_parents / fmax(battle->honest_parents, 1),
		.succeeded = (splitting ? 2 : 1) * branch->weight > other->weight,
	};
	struct dag_status status;

	for (dag_id id = 0; dag_inspect(battle->network.dag, id, &status); id++) {
		if (!(status.flags & DAG_SUSPECT))
			continue;
		outcome.suspects++;
		outcome.honest_suspects += !(battle->marks[id] & BY_ATTACKER);
	}
	return outcome;
}

struct attack_outcome attack_run(const struct attack *attack, const struct player *player,
				 uint64_t seed, uint64_t run)
{
	struct network_config config = player_network(player, seed, run);
	struct tip_selector *selector = player_selector(player);
	double expected = attack->transactions / (1 - attack->share);
	struct battle battle = { .attack = attack };
	struct attack_outcome outcome;

	config.capacity =
		fmin(expected + 8 * sqrt(expected) / (1 - attack->share), DAG_MAX_CAPACITY);
	/* Only a guarded policy heeds the order of the spends. */
	if (player->options.guarded || player->policy->repaired)
		config.misled = attack->misled;
	network_init(&battle.network, &config, selector);
	rng_seed(&battle.rng, seed, ATTACKER_RUNS + run);
	battle.marks = allocate(battle.network.capacity, sizeof(*battle.marks));

	fight(&battle);
	outcome = judge(&battle);

	free(battle.marks);
	network_release(&battle.network);
	tip_selector_free(selector);
	return outcome;
}
