// SPDX-License-Identifier: MIT
#include "fixture.h"
#include "learn/tips/gumbel.h"
#include "learn/tips/walk.h"

#define WALKS 20000

static void a_step_follows_the_exponential_rule(void **state)
{
	static const unsigned int weights[] = { 3, 1, 6, 2, 6, 4 };
	static const double alphas[] = { 0, 0.1, 0.9, 1000 };
	struct dag *dag = sprout(64);
	dag_id ends[LENGTH(weights)];
	struct rng rng = seeded(1);
	double now = 0;

	for (size_t i = 0; i < LENGTH(weights); i++)
		ends[i] = extend(dag, 0, weights[i], &now, 0);
	/* These are still hidden, so they neither weigh nor lead anywhere. */
	now = 1;
	extend(dag, ends[1], 10, &now, 0);

	for (size_t a = 0; a < LENGTH(alphas); a++) {
		double shares[64] = { 0 }, total = 0;

		for (int i = 0; i < WALKS; i++)
			shares[walk(dag, 0, alphas[a], false, &rng)] += 1.0 / WALKS;
		for (size_t i = 0; i < LENGTH(weights); i++)
			total += exp(alphas[a] * (weights[i] - 6.0));
		for (size_t i = 0; i < LENGTH(weights); i++)
			assert_near(shares[ends[i]], exp(alphas[a] * (weights[i] - 6.0)) / total,
				    0.012);
	}
	dag_free(dag);
}

static void noise_follows_its_quantiles(void **state)
{
	uint64_t noise = 1;

	for (int i = 0; i < 200000; i++) {
		double draw = (double)gumbel_draw(&noise) / GUMBEL_ONE;

		assert_near(draw, -log(-log(((noise >> 32) + 0.5) * 0x1p-32)), 0.002);
	}
}

/* Only the far tail of the noise lets one of many light approvers pass a heavy one. */
static void many_light_approvers_add_up(void **state)
{
	struct dag *dag = sprout(4096);
	struct rng rng = seeded(4);
	double now = 0, share = 0;
	dag_id heavy = extend(dag, 0, 9, &now, 0);

	for (int i = 0; i < 2000; i++)
		join(dag, 0, 0, now);
	dag_advance(dag, 1);
	for (int i = 0; i < 2000; i++)
		share += (walk(dag, 0, 1, false, &rng) == heavy) / 2000.0;
	assert_near(share, exp(9) / (exp(9) + 2000 * exp(1)), 0.035);
	dag_free(dag);
}

static void a_guarded_walk_stops_before_a_conflict(void **state)
{
	struct dag *dag = sprout(64);
	struct rng rng = seeded(2);
	double now = 0;
	dag_id tip = extend(dag, 0, 6, &now, 0.1);

	dag_set_rejected(dag, 4, true);
	dag_advance(dag, now + 1.5);
	assert_int_equal(walk(dag, 0, 0.1, false, &rng), tip);
	assert_int_equal(walk(dag, 0, 0.1, true, &rng), 3);
	dag_free(dag);
}

static void starts_cover_the_window(void **state)
{
	struct dag *dag = sprout(256);
	double now = 0, youngest = INFINITY, oldest = 0;
	struct rng rng = seeded(3);
	dag_id tip = extend(dag, 0, 79, &now, 0.25);

	/* The window is all but full. */
	for (int i = 0; i < 10; i++)
		assert_int_equal(walk_start(dag, &rng), 0);
	extend(dag, tip, 121, &now, 0.25);
	for (int i = 0; i < 1000; i++) {
		double age = status_of(dag, walk_start(dag, &rng)).age;

		youngest = fmin(youngest, age);
		oldest = fmax(oldest, age);
	}
	assert_near(youngest, DAG_WINDOW_YOUNG, 0.25);
	assert_near(oldest, DAG_WINDOW_OLD, 0.25);

	/* With the whole window on a losing branch, a guarded walk starts before that branch. */
	dag_set_rejected(dag, 5, true);
	dag_advance(dag, now + 0.1);
	assert_int_equal(walk_start_guarded(dag, &rng), 4);
	dag_free(dag);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_step_follows_the_exponential_rule),
		cmocka_unit_test(noise_follows_its_quantiles),
		cmocka_unit_test(many_light_approvers_add_up),
		cmocka_unit_test(a_guarded_walk_stops_before_a_conflict),
		cmocka_unit_test(starts_cover_the_window),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
