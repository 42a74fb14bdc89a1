// SPDX-License-Identifier: MIT
#include "learn/bandit.h"

#include <math.h>
#include <string.h>

#define OUTLIER_SIGMAS 3
#define SIGMAS_PER_MAD 1.4826
/* Constant rewards have no MAD, and would make an outlier of the slightest change. */
#define LEAST_SIGMA 0.02
/* The fewest samples in which a median can outvote an outlier. */
#define LEAST_SAMPLES 3
/* Keeps the default form's intermediate Beta proper when the mean reward is 0 or 1. */
#define LEAST_SHAPE 0.01
/* A chance of exp(-this) is one in a thousand million. */
#define NEGLIGIBLE_EXPONENT 20.7

void bandit_init(struct bandit *bandit, enum bandit_form form, unsigned int arms,
		 unsigned int batch)
{
	*bandit = (struct bandit){ .form = form, .arms = arms, .batch = batch };
	for (unsigned int i = 0; i < arms; i++)
		bandit->arm[i] = (struct bandit_arm){ .alpha = 1, .beta = 1, .high = 1 };
}

/*
 * Beta(a, b) is sub-Gaussian with a variance of at most 1 / 4n, where n = a + b + 1 (Marchal and
 * Arbel, 2017). So two draws close a @gap between their means with a chance below
 * exp(-2 gap^2 nm / (n + m)), and an arm that trails by enough needs no draw.
 */
static bool may_overtake(const struct bandit_arm *arm, const struct bandit_arm *leader, double gap)
{
	double n = arm->alpha + arm->beta + 1, m = leader->alpha + leader->beta + 1;

	return 2 * gap * gap * n * m < NEGLIGIBLE_EXPONENT * (n + m);
}

unsigned int bandit_choose_among(const struct bandit *bandit, unsigned int allowed, struct rng *rng)
{
	double means[BANDIT_MAX_ARMS] = { 0 }, best_draw = -1;
	unsigned int leader = 0, best;

	for (unsigned int i = 0; i < bandit->arms; i++) {
		means[i] = allowed >> i & 1 ? bandit_mean(bandit, i) : -1;
		leader = means[i] > means[leader] ? i : leader;
	}

	best = leader;
	for (unsigned int i = 0; i < bandit->arms; i++) {
		const struct bandit_arm *arm = &bandit->arm[i], *leading = &bandit->arm[leader];
		double draw;

		if (i == leader || !(allowed >> i & 1) ||
		    !may_overtake(arm, leading, means[leader] - means[i]))
			continue;
		if (best_draw < 0)
			best_draw = rng_beta(rng, leading->alpha, leading->beta);
		draw = rng_beta(rng, arm->alpha, arm->beta);
		if (draw > best_draw) {
			best_draw = draw;
			best = i;
		}
	}
	return best;
}

unsigned int bandit_choose(const struct bandit *bandit, struct rng *rng)
{
	return bandit_choose_among(bandit, ~0u, rng);
}

double bandit_mean(const struct bandit *bandit, unsigned int arm)
{
	return bandit->arm[arm].alpha / (bandit->arm[arm].alpha + bandit->arm[arm].beta);
}

/* Sorts @values. */
static double median(double *values, unsigned int count)
{
	for (unsigned int i = 1; i < count; i++) {
		double value = values[i];
		unsigned int j;

		for (j = i; j > 0 && values[j - 1] > value; j--)
			values[j] = values[j - 1];
		values[j] = value;
	}
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void replace_outliers(struct bandit_arm *arm, double *rewards)
{
	double scratch[BANDIT_MAX_BATCH + 1], centre, sigma;

	if (arm->length < LEAST_SAMPLES)
		return;

	memcpy(scratch, rewards, arm->length * sizeof(*rewards));
	centre = median(scratch, arm->length);
	for (unsigned int i = 0; i < arm->length; i++)
		scratch[i] = fabs(scratch[i] - centre);
	sigma = fmax(SIGMAS_PER_MAD * median(scratch, arm->length), LEAST_SIGMA);

	arm->low = centre - OUTLIER_SIGMAS * sigma;
	arm->high = centre + OUTLIER_SIGMAS * sigma;
	for (unsigned int i = 0; i < arm->length; i++)
		if (rewards[i] < arm->low || rewards[i] > arm->high)
			rewards[i] = centre;
}

/* Algorithm 3's bound H on the step between two rewards. It needs a full history. */
static double step_limit(const struct bandit *bandit, const struct bandit_arm *arm)
{
	double sum = 0, squares = 0, mean;

	if (arm->length <= bandit->batch)
		return INFINITY;

	for (unsigned int i = 1; i < arm->length; i++) {
		double step = fabs(arm->history[i] - arm->history[i - 1]);

		sum += step;
		squares += step * step;
	}
	mean = sum / bandit->batch;
	return mean + OUTLIER_SIGMAS * sqrt(fmax(squares / bandit->batch - mean * mean, 0));
}

static void remove_steps(const struct bandit_arm *arm, double limit, double *rewards)
{
	for (unsigned int i = 1; i < arm->length; i++)
		if (fabs(arm->history[i] - arm->history[i - 1]) > limit)
			rewards[i] = rewards[i - 1];
}

/* Line 15 of Algorithm 3 subtracts each step from the first outlier on, instead of dropping it. */
static void mirror_steps(struct bandit_arm *arm, double limit)
{
	double previous = arm->history[0];
	bool found = false;

	for (unsigned int i = 1; i < arm->length; i++) {
		double step = arm->history[i] - previous;

		previous = arm->history[i];
		found |= fabs(step) > limit;
		if (found)
			arm->history[i] = arm->history[i - 1] - step;
	}
}

static double filtered_sum(const struct bandit *bandit, struct bandit_arm *arm)
{
	double rewards[BANDIT_MAX_BATCH + 1];
	double sum = 0;

	memcpy(rewards, arm->history, sizeof(rewards));
	if (bandit->form == BANDIT_DEFAULT)
		replace_outliers(arm, rewards);
	else if (bandit->form == BANDIT_PAPER)
		remove_steps(arm, step_limit(bandit, arm), rewards);

	for (unsigned int i = arm->length - arm->pulls; i < arm->length; i++)
		sum += rewards[i];
	return sum;
}

static void update_arm(const struct bandit *bandit, struct bandit_arm *arm, struct rng *rng)
{
	double least = bandit->form == BANDIT_DEFAULT ? LEAST_SHAPE : 1;
	double sum = filtered_sum(bandit, arm);
	double lesson = rng_beta(rng, fmax(sum, least), fmax(arm->pulls - sum, least));
	double total = arm->alpha + arm->beta + 1;

	arm->alpha += lesson;
	arm->beta += 1 - lesson;
	arm->pulls = 0;
	if (bandit->memory > 0 && total > bandit->memory) {
		arm->alpha *= bandit->memory / total;
		arm->beta *= bandit->memory / total;
	}
}

static bool newest_is_outlier(const struct bandit *bandit, struct bandit_arm *arm)
{
	const double *newest = &arm->history[arm->length - 1];
	double limit;
	bool outlier;

	if (bandit->form == BANDIT_DEFAULT)
		return *newest < arm->low || *newest > arm->high;

	limit = step_limit(bandit, arm);
	outlier = arm->length > 1 && fabs(newest[0] - newest[-1]) > limit;
	if (bandit->form == BANDIT_PRINTED)
		mirror_steps(arm, limit);
	return outlier;
}

bool bandit_observe(struct bandit *bandit, unsigned int arm, double reward, struct rng *rng)
{
	struct bandit_arm *pulled = &bandit->arm[arm];
	bool outlier;

	if (pulled->length > bandit->batch)
		memmove(pulled->history, pulled->history + 1, --pulled->length * sizeof(double));
	pulled->history[pulled->length++] = reward > 1 ? 1 : reward > 0 ? reward : 0;
	pulled->pulls++;
	outlier = newest_is_outlier(bandit, pulled);

	if (++bandit->pulls < bandit->batch)
		return outlier;

	/* The paper also updates idle arms, from Beta(1, 1), which drags them to a mean of 0.5. */
	for (unsigned int i = 0; i < bandit->arms; i++)
		if (bandit->arm[i].pulls || bandit->form != BANDIT_DEFAULT)
			update_arm(bandit, &bandit->arm[i], rng);
	bandit->pulls = 0;
	return outlier;
}
