// SPDX-License-Identifier: MIT
#include "learn/sla.h"

#include "learn/subset.h"

/* A subset must be this much better to become the favourite, or noise would never let it settle. */
#define SWITCHING_GAIN 1.03
/* A TTP is believed up to this multiple of the median share, which bounds what boasting wins. */
#define LARGEST_BOAST 4
/* Layer 2's pull towards equal fractions, which keeps noise from piling up in the weights. */
#define EVENING_RATE 0.1f
/* Far above any that is learned. It keeps a damaged estimate from overflowing a weight. */
#define LARGEST_WEIGHT 1e6f
/* Stands in for a probability or delay of zero. */
#define TINY 1e-6
/* A TTP that only slowed down is left to ordinary exploration after a wait this long. */
#define LAST_RECHECK 64

/* Who is eligible for what, as masks over sla->ttp. */
struct roster {
	uint64_t working, unheard, due, favourite, served;
};

/* Ages every TTP by one conversion. */
static struct roster call_roll(struct sla *sla)
{
	struct roster roster = { 0 };

	for (unsigned int i = 0; i < sla->count; i++) {
		struct sla_ttp *ttp = &sla->ttp[i];

		ttp->age += ttp->age < UINT8_MAX;
		ttp->recheck_in -= ttp->recheck_in > 0;
		if (ttp->backoff && !ttp->recheck_in) {
			if (ttp->favourite)
				ttp->backoff = 0;
			else
				roster.due |= subset_of(i);
		}
		if (!ttp->failing && ttp->heard)
			roster.working |= subset_of(i);
		else if (!ttp->failing)
			roster.unheard |= subset_of(i);
		roster.favourite |= (uint64_t)ttp->favourite << i;
		roster.served |= (uint64_t)(ttp->served && ttp->speed > 0) << i;
		ttp->served = false;
	}
	return roster;
}

/* The terms of the paper's reward (1): sum of shares over sum of delays. */
static void estimate_reward(const struct sla *sla, uint64_t working, double *shares, double *delays)
{
	double least = __builtin_inf(), most = 0, median;
	uint64_t reported = 0, upper_half;

	subset_for_each(i, working) {
		const struct sla_ttp *ttp = &sla->ttp[i];

		shares[i] = ttp->share;
		delays[i] = ttp->rtt + ttp->overrun + TINY;
		reported |= (uint64_t)(ttp->share > 0) << i;
		least = shares[i] < least ? shares[i] : least;
		most = shares[i] > most ? shares[i] : most;
	}

	if (least == 0 || most > LARGEST_BOAST * least) {
		upper_half = subset_top(reported, subset_size(reported) / 2 + 1, shares);
		median = reported ? most : 1;
		subset_for_each(i, upper_half)
			median = shares[i] < median ? shares[i] : median;
		subset_for_each(i, working) {
			if (shares[i] == 0)
				shares[i] = median;
			else if (shares[i] > LARGEST_BOAST * median)
				shares[i] = LARGEST_BOAST * median;
		}
	}
	subset_for_each(i, working)
		shares[i] *= sla->ttp[i].credibility;
}

static uint64_t find_favourites(const struct sla *sla, const struct roster *roster)
{
	double shares[SLA_MAX_TTPS], delays[SLA_MAX_TTPS];
	uint64_t current = roster->favourite & roster->working, best;
	unsigned int size = sla->config.subset_size;

	if (subset_size(roster->working) <= size)
		return roster->working;

	estimate_reward(sla, roster->working, shares, delays);
	if (subset_size(current) != size)
		return subset_best_ratio(roster->working, subset_top(roster->working, size, shares),
					 shares, delays);

	best = subset_best_ratio(roster->working, current, shares, delays);
	if (best != current && subset_ratio(best, shares, delays) >
				       SWITCHING_GAIN * subset_ratio(current, shares, delays))
		return best;
	return current;
}

/* Layer 1, a pursuit automaton: probabilities move towards the subset that now looks best. */
static void pursue(struct sla *sla, const struct roster *roster)
{
	uint64_t favourites = find_favourites(sla, roster);
	unsigned int others = subset_size(roster->working & ~favourites);
	float inside = others ? 1 - sla->config.exploration / sla->config.subset_size : 1;
	float outside = others ? sla->config.exploration / others : 0;

	subset_for_each(i, roster->working) {
		struct sla_ttp *ttp = &sla->ttp[i];

		ttp->favourite = favourites >> i & 1;
		ttp->probability += sla->config.subset_rate *
				    ((ttp->favourite ? inside : outside) - ttp->probability);
	}
}

/*
 * Layer 2 treats each token's destination as an action. This is the expected step of the paper's
 * rule (4) with reward (3), and rests where the chosen TTPs finish together.
 */
static void shift_weights(struct sla *sla, uint64_t served)
{
	float total = 0, mean = 0, rate = sla->config.fraction_rate;

	subset_for_each(i, served) {
		total += sla->ttp[i].weight;
		mean += sla->ttp[i].weight * sla->ttp[i].speed * sla->ttp[i].credibility;
	}
	if (!(mean > 0))
		return;

	mean /= total;
	subset_for_each(i, served) {
		struct sla_ttp *ttp = &sla->ttp[i];

		ttp->weight *= 1 - rate + rate * ttp->speed * ttp->credibility / mean;
		ttp->weight = ttp->weight < LARGEST_WEIGHT ? ttp->weight : LARGEST_WEIGHT;
		ttp->weight += EVENING_RATE * (1 - ttp->weight);
	}
}

static unsigned int fill_picks(const struct sla *sla, uint64_t chosen, struct sla_pick *picks)
{
	double total = 0, least = sla->config.least_fraction, scale;
	unsigned int count = 0;

	subset_for_each(i, chosen) {
		picks[count++] = (struct sla_pick){ sla->ttp[i].id, sla->ttp[i].weight };
		total += sla->ttp[i].weight;
	}
	if (count == 0)
		return 0;

	if (least * count > 1)
		least = 1.0 / count;
	scale = (1 - least * count) / total;
	for (unsigned int i = 0; i < count; i++)
		picks[i].fraction = least + scale * picks[i].fraction;
	return count;
}

static uint64_t usable_mask(const struct sla *sla, const uint32_t *ids, size_t count)
{
	uint64_t mask = 0;

	if (!ids)
		return subset_all(sla->count);
	for (size_t i = 0; i < count; i++) {
		const struct sla_ttp *ttp = sla_find(sla, ids[i]);

		if (ttp)
			mask |= subset_of(ttp - sla->ttp);
	}
	return mask;
}

/* One TTP at a time, so that a conversion risks at most one known fault. */
static uint64_t take_recheck(struct sla *sla, uint64_t due)
{
	unsigned int oldest = __builtin_ctzll(due);
	struct sla_ttp *ttp;

	subset_for_each(i, due)
		if (sla->ttp[i].age > sla->ttp[oldest].age)
			oldest = i;

	ttp = &sla->ttp[oldest];
	if (ttp->failing)
		ttp->age = 0;
	else
		ttp->backoff = ttp->backoff < LAST_RECHECK ? 2 * ttp->backoff : 0;
	ttp->recheck_in = ttp->backoff;
	return subset_of(oldest);
}

unsigned int sla_choose(struct sla *sla, const uint32_t *usable, size_t usable_count,
			struct rng *rng, struct sla_pick *picks)
{
	uint64_t allowed = usable_mask(sla, usable, usable_count), chosen = 0;
	unsigned int size = sla->config.subset_size;
	struct roster roster = call_roll(sla);
	double chances[SLA_MAX_TTPS];

	pursue(sla, &roster);
	shift_weights(sla, roster.served);

	subset_for_each(i, allowed)
		chances[i] = sla->ttp[i].probability + TINY;
	if (!(allowed & (roster.working | roster.unheard)))
		return fill_picks(sla, subset_draw(allowed, size, chances, rng), picks);

	if (allowed & roster.due)
		chosen = take_recheck(sla, allowed & roster.due);
	if (allowed & roster.unheard)
		chosen |= subset_draw(allowed & roster.unheard, size - subset_size(chosen), chances,
				      rng);
	chosen |= subset_draw(allowed & roster.working & ~chosen, size - subset_size(chosen),
			      chances, rng);
	return fill_picks(sla, chosen, picks);
}

unsigned int sla_favourites(const struct sla *sla, struct sla_pick *picks)
{
	uint64_t favourites = 0;

	for (unsigned int i = 0; i < sla->count; i++)
		if (sla->ttp[i].favourite && subset_size(favourites) < sla->config.subset_size)
			favourites |= subset_of(i);
	return fill_picks(sla, favourites, picks);
}
