// SPDX-License-Identifier: MIT
#include "learn/bandit.h"

#include <float.h>

#include "check.h"

#define BATCH 20
#define SEEDS 100

/* The share of the last half of the pulls that went to the last arm. */
static double play(struct bandit *bandit, const double *means, int pulls, struct rng *rng)
{
	int best = 0;

	for (int i = 0; i < pulls; i++) {
		unsigned int arm = bandit_choose(bandit, rng);

		bandit_observe(bandit, arm, means[arm] + 0.03 * rng_normal(rng), rng);
		best += i >= pulls / 2 && arm == bandit->arms - 1;
	}
	return 2.0 * best / pulls;
}

static double share_of_best(enum bandit_form form, const double *means)
{
	struct rng rng = seeded(1);
	struct bandit bandit;

	bandit_init(&bandit, form, 3, BATCH);
	return play(&bandit, means, 6000, &rng);
}

static void finds_the_best_arm(void **state)
{
	assert_between(share_of_best(BANDIT_DEFAULT, (double[]){ 0.3, 0.5, 0.7 }), 0.98, 1);
	assert_between(share_of_best(BANDIT_PAPER, (double[]){ 0.3, 0.5, 0.7 }), 0.98, 1);
}

static void only_the_default_form_learns_rewards_below_a_half(void **state)
{
	assert_between(share_of_best(BANDIT_DEFAULT, (double[]){ 0.05, 0.1, 0.3 }), 0.98, 1);
	assert_between(share_of_best(BANDIT_PAPER, (double[]){ 0.05, 0.1, 0.3 }), 0, 0.9);
}

static double mean_regret(double lump_sum)
{
	static const double means[] = { 0.3, 0.5, 0.7 };
	double regret = 0;

	for (int seed = 0; seed < SEEDS; seed++) {
		double bribes[] = { lump_sum, lump_sum, 0 };
		struct rng rng = seeded(seed);
		struct bandit bandit;

		bandit_init(&bandit, BANDIT_DEFAULT, 3, BATCH);
		for (int i = 0; i < 10000; i++) {
			unsigned int arm = bandit_choose(&bandit, &rng);
			double reward = means[arm] + sqrt(0.001) * rng_normal(&rng);

			bandit_observe(&bandit, arm, reward + bribes[arm], &rng);
			bribes[arm] = 0;
			regret += means[2] - means[arm];
		}
	}
	return regret / SEEDS;
}

static void a_lump_sum_adds_under_a_tenth_to_regret(void **state)
{
	double undisturbed = mean_regret(0);

	assert_between(undisturbed, 40, 60);
	assert_near(mean_regret(3000), undisturbed, undisturbed / 10);
}

static void posterior_moves_by_one_observation_per_batch(void **state)
{
	struct rng rng = seeded(2);
	struct bandit bandit;

	bandit_init(&bandit, BANDIT_DEFAULT, 2, BATCH);
	for (int i = 0; i < BATCH - 1; i++)
		bandit_observe(&bandit, 0, 3000, &rng);
	assert_near(bandit_mean(&bandit, 0), 0.5, 0);
	bandit_observe(&bandit, 0, 3000, &rng);
	assert_near(bandit.arm[0].alpha + bandit.arm[0].beta, 3, 1e-9);
	assert_near(bandit_mean(&bandit, 0), 2.0 / 3, 0.02);
	assert_near(bandit.arm[1].alpha + bandit.arm[1].beta, 2, 0);
}

static void spikes_are_flagged_and_teach_nothing(void **state)
{
	struct rng rng = seeded(3);
	struct bandit bandit;

	bandit_init(&bandit, BANDIT_DEFAULT, 1, BATCH);
	for (int i = 0; i < 200 * BATCH; i++) {
		bool spike = i % 5 == 0,
		     flagged = bandit_observe(&bandit, 0, spike ? 1 : 0.2, &rng);

		if (i >= BATCH)
			assert_int_equal(flagged, spike);
	}
	assert_near(bandit_mean(&bandit, 0), 0.2, 0.02);
}

static void printed_filter_mirrors_a_spike(void **state)
{
	struct rng rng = seeded(4);
	struct bandit printed, paper;

	bandit_init(&printed, BANDIT_PRINTED, 1, BATCH);
	bandit_init(&paper, BANDIT_PAPER, 1, BATCH);
	for (int i = 0; i <= BATCH; i++) {
		assert_int_equal(bandit_observe(&printed, 0, i < BATCH ? 0.25 : 1, &rng),
				 i == BATCH);
		assert_int_equal(bandit_observe(&paper, 0, i < BATCH ? 0.25 : 1, &rng), i == BATCH);
	}
	assert_near(printed.arm[0].history[BATCH], -0.5, 0);
	assert_near(paper.arm[0].history[BATCH], 1, 0);
}

static void printed_filter_diverges_without_overflow(void **state)
{
	double largest = 0;

	for (int seed = 0; seed < 10; seed++) {
		struct rng rng = seeded(seed);
		struct bandit bandit;

		bandit_init(&bandit, BANDIT_PRINTED, 1, BATCH);
		play(&bandit, (double[]){ 0.7 }, 2000, &rng);
		for (int i = 0; i <= BATCH; i++) {
			assert_true(isfinite(bandit.arm[0].history[i]));
			largest = fmax(largest, fabs(bandit.arm[0].history[i]));
		}
	}
	assert_true(largest > FLT_MAX);
}

static void bounded_memory_follows_a_change(void **state)
{
	struct rng rng = seeded(5);
	struct bandit bandit;

	bandit_init(&bandit, BANDIT_DEFAULT, 2, BATCH);
	bandit.memory = 20;
	play(&bandit, (double[]){ 0.9, 0.5 }, 20000, &rng);
	assert_between(play(&bandit, (double[]){ 0.1, 0.5 }, 2000, &rng), 0.9, 1);
}

static void masked_arms_and_nan_rewards_are_harmless(void **state)
{
	struct rng rng = seeded(6);
	struct bandit bandit;

	bandit_init(&bandit, BANDIT_DEFAULT, BANDIT_MAX_ARMS, BANDIT_MAX_BATCH);
	for (int i = 0; i < 1000; i++) {
		assert_int_equal(bandit_choose_among(&bandit, 1 << 5, &rng), 5);
		bandit_observe(&bandit, 5, NAN, &rng);
	}
	assert_between(bandit_mean(&bandit, 5), 0, 0.1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finds_the_best_arm),
		cmocka_unit_test(only_the_default_form_learns_rewards_below_a_half),
		cmocka_unit_test(a_lump_sum_adds_under_a_tenth_to_regret),
		cmocka_unit_test(posterior_moves_by_one_observation_per_batch),
		cmocka_unit_test(spikes_are_flagged_and_teach_nothing),
		cmocka_unit_test(printed_filter_mirrors_a_spike),
		cmocka_unit_test(printed_filter_diverges_without_overflow),
		cmocka_unit_test(bounded_memory_follows_a_change),
		cmocka_unit_test(masked_arms_and_nan_rewards_are_harmless),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
