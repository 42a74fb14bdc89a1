// SPDX-License-Identifier: MIT
#include <errno.h>

#include "fixture.h"
#include "learn/tips/select.h"

/* How long a rival that came within h needs a lead. */
#define CLOSE_PATIENCE 30

static dag_id spend(struct dag *dag, uint64_t rank, double now)
{
	return dag_add(dag, &(struct dag_transaction){ &(dag_id){ 0 }, 1, .rank = rank }, now);
}

static void let_pass(struct dag *dag, double *now, double time)
{
	dag_advance(dag, *now += time);
}

static void the_heavier_wins_and_approvers_follow(void **state)
{
	struct dag *dag = sprout(64);
	dag_id first = spend(dag, 2, 0), second = spend(dag, 1, 0), on_first, on_second;
	double now = 0;

	assert_int_equal(dag_add_rival(dag, first, second), 0);
	let_pass(dag, &now, 1);
	assert_true(is(dag, second, DAG_LOSER));
	let_pass(dag, &now, CLOSE_PATIENCE);
	assert_true(is(dag, first, DAG_LOSER));
	assert_false(is(dag, second, DAG_CONFLICTING));

	on_first = extend(dag, first, 3, &now, 0.1);
	on_second = extend(dag, second, 2, &now, 0.1);
	let_pass(dag, &now, 1.5);
	assert_int_equal(status_of(dag, on_first).flags, DAG_TIP | DAG_WAITING);
	assert_int_equal(status_of(dag, on_second).flags, DAG_TIP | DAG_CONFLICTING);

	extend(dag, on_second, 2, &now, 0.1);
	let_pass(dag, &now, 1.5);
	assert_int_equal(status_of(dag, on_first).flags, DAG_TIP | DAG_CONFLICTING);
	assert_false(is(dag, on_second, DAG_CONFLICTING));
	dag_free(dag);
}

static void a_late_rival_waits_however_heavy(void **state)
{
	struct dag *dag = sprout(64);
	dag_id payment, rival;
	double now = 0;

	/* The usual rate is low, so that the rival's lead is ample. */
	extend(dag, 0, 10, &now, 2);
	payment = spend(dag, 2, now);
	rival = spend(dag, 1, now += 1.5);
	assert_int_equal(dag_add_rival(dag, payment, rival), 0);
	extend(dag, rival, 20, &now, 0);
	let_pass(dag, &now, 8 * 1.5 - 0.2);
	assert_true(is(dag, rival, DAG_LOSER));
	let_pass(dag, &now, 0.4);
	assert_false(is(dag, rival, DAG_LOSER));
	assert_true(is(dag, payment, DAG_LOSER));
	dag_free(dag);
}

/*
 * Returns when a rival that is @lateness late and 20 heavier wins. At a rate of 10 the lead that it
 * needs is 50 at first, so that is after three fifths of the patience.
 */
static double time_to_win(double lateness)
{
	struct dag *dag = sprout(1024);
	double now = 0, declared, won;
	dag_id others = extend(dag, 0, 200, &now, 0.1), payment = spend(dag, 2, now), rival;

	others = extend(dag, others, lateness * 10, &now, 0.1);
	rival = spend(dag, 1, declared = now);
	assert_int_equal(dag_add_rival(dag, payment, rival), 0);
	extend(dag, rival, 20, &now, 0.1);
	while (is(dag, rival, DAG_LOSER) && now < declared + DAG_LONGEST_PATIENCE)
		others = extend(dag, others, 1, &now, 0.1);
	assert_true(is(dag, payment, DAG_LOSER));
	won = now;

	/* From then on they are equals. */
	extend(dag, payment, 21, &now, 0.1);
	extend(dag, others, 20, &now, 0.1);
	assert_true(is(dag, rival, DAG_LOSER));
	dag_free(dag);
	return won - declared;
}

static void a_second_spend_needs_a_lead_that_fades(void **state)
{
	assert_between(time_to_win(0), 17, 19);
	assert_between(time_to_win(0.5), 17, 19);
	assert_between(time_to_win(1.5), 45, 51);
}

/* The two nodes hold the same tangle, but what one calls 1 the other calls 2. */
static void relay(struct dag *dags[2], int issuer, struct tip_choice *choice, double now)
{
	struct dag_transaction transaction = { choice->parents, choice->count };

	dag_add(dags[issuer], &transaction, now);
	for (unsigned int i = 0; i < choice->count; i++)
		if (choice->parents[i] == 1 || choice->parents[i] == 2)
			choice->parents[i] = 3 - choice->parents[i];
	dag_add(dags[!issuer], &transaction, now);
}

/* The second node issues @share of all transactions. Returns when their verdicts last differed. */
static double time_to_agree(double share, uint64_t seed)
{
	const struct tip_options options = TIP_DEFAULT_OPTIONS;
	struct tip_selector *selector =
		tip_selector_new(tip_policy_find("default"), &options, NULL);
	struct dag *dags[] = { sprout(2048), sprout(2048) };
	struct rng rng = seeded(seed);
	double now = 0.5, parted = 0;

	for (int node = 0; node < 2; node++) {
		spend(dags[node], node, 0);
		spend(dags[node], !node, now);
		assert_int_equal(dag_add_rival(dags[node], 1, 2), 0);
	}
	while ((now += rng_exponential(&rng) / 10) < DAG_LONGEST_PATIENCE + 20) {
		int issuer = rng_chance(&rng, share);
		struct tip_choice choice;

		assert_int_equal(tip_select(selector, dags[issuer], now, &rng, &choice), 0);
		relay(dags, issuer, &choice, now);
		if (is(dags[0], 1, DAG_LOSER) != is(dags[1], 2, DAG_LOSER))
			parted = now;
	}
	dag_free(dags[0]);
	dag_free(dags[1]);
	tip_selector_free(selector);
	return parted;
}

static void nodes_that_saw_another_order_come_to_agree(void **state)
{
	for (uint64_t seed = 0; seed < 4; seed++) {
		assert_between(time_to_agree(0.1, seed), 3, 25);
		assert_between(time_to_agree(0.5, seed), 3, CLOSE_PATIENCE + 1);
	}
}

static void a_verdict_outlives_the_ring(void **state)
{
	struct dag *dag = sprout(64);
	dag_id winner = spend(dag, 1, 0), loser = spend(dag, 2, 0);
	double now = 0;

	assert_int_equal(dag_add_rival(dag, winner, loser), 0);
	winner = extend(dag, winner, 5, &now, 0.5);
	for (int i = 0; i < 100; i++) {
		winner = extend(dag, winner, 1, &now, 0.5);
		loser = extend(dag, loser, 1, &now, 0.5);
	}
	/* Any change has every mark derived afresh, from what the ring still holds. */
	assert_true(dag_suspect(dag, winner - 10));
	let_pass(dag, &now, 2);
	assert_true(is(dag, loser, DAG_CONFLICTING));
	assert_false(is(dag, winner, DAG_CONFLICTING));
	dag_free(dag);
}

static void the_callers_verdict_spreads_and_can_be_undone(void **state)
{
	struct dag *dag = sprout(64);
	double now = 0;
	dag_id tip = extend(dag, 0, 5, &now, 0.5);

	let_pass(dag, &now, 1);
	assert_true(dag_set_rejected(dag, 3, true));
	let_pass(dag, &now, 0.1);
	assert_true(is(dag, tip, DAG_CONFLICTING));
	/* Its approvers are no use to it any more. */
	assert_int_equal(dag_count(dag, DAG_WAITING), 1);
	assert_true(is(dag, 2, DAG_WAITING));

	assert_true(dag_set_rejected(dag, 3, false));
	let_pass(dag, &now, 0.1);
	assert_int_equal(dag_next(dag, DAG_WAITING, 0), tip);
	assert_false(dag_set_rejected(dag, tip + 1, true));
	dag_free(dag);
}

static void one_of_many_rivals_wins(void **state)
{
	struct dag *dag = sprout(1024);
	dag_id first = spend(dag, 1000, 0), last = first;

	for (uint64_t rank = 500; rank; rank--) {
		last = spend(dag, rank, 0);
		assert_int_equal(dag_add_rival(dag, first, last), 0);
	}
	assert_int_equal(dag_add_rival(dag, first, last), -EEXIST);
	assert_int_equal(dag_add_rival(dag, first, last + 1), -ENOENT);
	dag_advance(dag, CLOSE_PATIENCE + 1);
	for (dag_id id = first; id <= last; id++)
		assert_int_equal(is(dag, id, DAG_CONFLICTING), id != last);
	dag_free(dag);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_heavier_wins_and_approvers_follow),
		cmocka_unit_test(a_late_rival_waits_however_heavy),
		cmocka_unit_test(a_second_spend_needs_a_lead_that_fades),
		cmocka_unit_test(nodes_that_saw_another_order_come_to_agree),
		cmocka_unit_test(a_verdict_outlives_the_ring),
		cmocka_unit_test(the_callers_verdict_spreads_and_can_be_undone),
		cmocka_unit_test(one_of_many_rivals_wins),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
