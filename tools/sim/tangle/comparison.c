// SPDX-License-Identifier: MIT
#include "sim/tangle/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "sim/progress.h"
#include "sim/tangle/training.h"
#include "sim/tangle/trial.h"

#define SMALL_TREE_NODES 10
#define LOOSE_ALPHA 0.1
/* Table 3 covers 10 runs of 1,000 transactions. */
#define TABLE_3_TRANSACTIONS 1e4

/* What Rawlins and Jagannathan print. Of their Fig. 4, only the tree's bar is taken. */
struct published {
	double left_behind, direct_picks, unweighted_picks, weighted_picks, giga_instructions;
};

static const struct published unpublished = { NAN, NAN, NAN, NAN, NAN };

enum variation {
	AS_IS,
	ONE_MORE_PICK,
	LOOSE_WALK,
	SMALL_TREE,
	MIX_OF_PREVIOUS
};

static const struct entrant {
	const char *key, *label, *policy;
	enum variation variation;
	const struct published *published;
} entrants[] = {
	{ "urts", "URTS", "urts", AS_IS, &(const struct published){ NAN, 1998, 0, 0, 209 } },
	{ "urts_3", "URTS k+1", "urts", ONE_MORE_PICK, &unpublished },
	{ "almost_urts", "almostURTS", "almost-urts", AS_IS,
	  &(const struct published){ NAN, 1998, 0, 0, 234 } },
	{ "mcmc_loose", "MCMC 0.1", "mcmc", LOOSE_WALK, &unpublished },
	{ "mcmc", "MCMC", "mcmc", AS_IS, &(const struct published){ NAN, 0, 0, 1998, 351 } },
	{ "e_iota", "E-IOTA", "e-iota", AS_IS,
	  &(const struct published){ NAN, 0, 202, 1796, 318 } },
	{ "g_iota", "G-IOTA", "g-iota", AS_IS, &unpublished },
	{ "paper", "paper", "paper", AS_IS, &(const struct published){ 15, 90, 0, 1908, 408 } },
	{ "paper_small", "paper, 10 nodes", "paper", SMALL_TREE, &unpublished },
	{ "default", "default", "default", AS_IS, &unpublished },
	{ "mix", "static mix", "mix", MIX_OF_PREVIOUS, &unpublished },
};

#define ENTRANTS ARRAY_SIZE(entrants)

static void run_entrant(struct trial *trials, size_t index, uint64_t seed)
{
	struct training training = training_defaults(TREE_PAPER, tangle_settings.train_seed);
	struct player player = player_ready(entrants[index].policy);
	struct tree *small = NULL;

	switch (entrants[index].variation) {
	case AS_IS:
		break;
	case ONE_MORE_PICK:
		player.options.picks += player.options.picks < DAG_MAX_PARENTS - 1;
		break;
	case LOOSE_WALK:
		player.options.alpha = LOOSE_ALPHA;
		break;
	case SMALL_TREE:
		training.params.max_nodes = SMALL_TREE_NODES;
		player.tree = small = train(&training, NULL);
		break;
	case MIX_OF_PREVIOUS:
		player = trial_mix(&trials[index - 1]);
		break;
	}
	trials[index] = trial_run(&player, seed);
	free(small);
}

static void add_left_behind(struct results *results, const struct trial *trials)
{
	struct table *table =
		results_table(results, "policies", "Fig. 4: transactions left behind");

	table_column(table, "policy", "Policy", UNIT_PLAIN);
	table_column(table, "left_behind", "Left behind", UNIT_PLAIN);
	table_column(table, "paper_left_behind", "In the paper", UNIT_PLAIN);
	table_column(table, "stale_tips", "Tips older than 10h", UNIT_PLAIN);
	table_column(table, "mean_tips", "Mean tips", UNIT_PLAIN);
	table_column(table, "non_walk_share", "Picks not by weighted walk", UNIT_SHARE);
	for (size_t i = 0; i < ENTRANTS; i++) {
		table_text(table, "%s", entrants[i].label);
		table_estimate(table, &trials[i].left_behind);
		table_number(table, entrants[i].published->left_behind);
		table_estimate(table, &trials[i].stale_tips);
		table_estimate(table, &trials[i].mean_tips);
		table_estimate(table, &trials[i].non_walk_share);
	}
	table_plot(table, (struct plot){ PLOT_BARS, "Fig. 4: transactions left behind",
					 "Transactions", .first = 1, .count = 3 });
}

static void add_picks(struct results *results, const struct trial *trials)
{
	struct table *table = results_table(results, "picks", "Table 2: picks in a run, by kind");

	table_column(table, "policy", "Policy", UNIT_PLAIN);
	table_column(table, "direct", "No walk", UNIT_PLAIN);
	table_column(table, "paper_direct", "In the paper", UNIT_PLAIN);
	table_column(table, "unweighted", "Unweighted walk", UNIT_PLAIN);
	table_column(table, "paper_unweighted", "In the paper", UNIT_PLAIN);
	table_column(table, "weighted", "Weighted walk", UNIT_PLAIN);
	table_column(table, "paper_weighted", "In the paper", UNIT_PLAIN);
	for (size_t i = 0; i < ENTRANTS; i++) {
		table_text(table, "%s", entrants[i].label);
		table_estimate(table, &trials[i].direct_picks);
		table_number(table, entrants[i].published->direct_picks);
		table_estimate(table, &trials[i].unweighted_picks);
		table_number(table, entrants[i].published->unweighted_picks);
		table_estimate(table, &trials[i].weighted_picks);
		table_number(table, entrants[i].published->weighted_picks);
	}
}

static void add_costs(struct results *results, const struct trial *trials)
{
	struct table *table = results_table(results, "costs", "Table 3: cost of a transaction");

	table_column(table, "policy", "Policy", UNIT_PLAIN);
	table_column(table, "microseconds", "CPU microseconds", UNIT_PLAIN);
	table_column(table, "instructions", "Instructions", UNIT_PLAIN);
	table_column(table, "paper_instructions", "Instructions in the paper", UNIT_PLAIN);
	for (size_t i = 0; i < ENTRANTS; i++) {
		table_text(table, "%s", entrants[i].label);
		table_estimate(table, &trials[i].microseconds);
		table_estimate(table, &trials[i].instructions);
		table_number(table,
			     entrants[i].published->giga_instructions * 1e9 / TABLE_3_TRANSACTIONS);
	}
	results_note(results, "Table 3 of the paper is Python on a Raspberry Pi 4, read here as "
			      "totals over 10 runs of 1,000 transactions. Power is not measured.");
	if (isnan(trials[0].instructions.mean))
		results_note(results,
			     "Instructions are blank because this kernel offers no hardware "
			     "counter; see perf_event_paranoid in perf_event_open(2).");
}

static void add_delays(struct results *results, const struct trial *trials)
{
	struct table *table = results_series(results, "delay", "Fig. 8: cumulative CPU time");

	table_column(table, "transactions", "Transactions", UNIT_PLAIN);
	for (size_t i = 0; i < ENTRANTS; i++)
		table_column(table, entrants[i].key, entrants[i].label, UNIT_PLAIN);
	for (int stage = 0; stage < TRIAL_STAGES; stage++) {
		if (!trials[0].stages[stage].transactions)
			continue;
		table_number(table, trials[0].stages[stage].transactions);
		for (size_t i = 0; i < ENTRANTS; i++)
			table_estimate(table, &trials[i].stages[stage].milliseconds);
	}
	table_plot(table,
		   (struct plot){ PLOT_LINES, "Fig. 8: cumulative CPU time", "Milliseconds" });
}

void compare_policies(struct results *results, uint64_t seed)
{
	struct trial *trials = allocate(ENTRANTS, sizeof(*trials));

	progress_begin("tangle", (uint64_t)ENTRANTS * tangle_settings.runs * TRIAL_STAGES);
	for (size_t i = 0; i < ENTRANTS; i++)
		run_entrant(trials, i, seed);
	progress_end();

	add_left_behind(results, trials);
	add_picks(results, trials);
	add_costs(results, trials);
	add_delays(results, trials);
	results_note(results, "The static mix plays each arm as often as default did. The paper's "
			      "learner varies widely with its training: try --train-seed.");
	free(trials);
}

void compare_rates(struct results *results, uint64_t seed)
{
	static const struct {
		double lambda;
		/* Long cases get this many times fewer runs. */
		unsigned int transactions, thinning;
	} cases[] = {
		{ 0.001, 1000, 1 }, { 1, 1000, 1 },	  { 10, 1000, 1 },
		{ 50, 5000, 1 },    { 1000, 100000, 10 }, { 10, 100000, 10 },
	};
	struct table *table = results_table(results, "rates", "default at other rates and lengths");
	const struct tangle_settings given = tangle_settings;
	struct player player = player_ready("default");

	table_column(table, "lambda", "Rate", UNIT_PLAIN);
	table_column(table, "transactions", "Transactions", UNIT_PLAIN);
	table_column(table, "runs", "Runs", UNIT_PLAIN);
	table_column(table, "left_behind", "Left behind", UNIT_PLAIN);
	table_column(table, "stale_tips", "Tips older than 10h", UNIT_PLAIN);
	table_column(table, "mean_tips", "Mean tips", UNIT_PLAIN);
	table_column(table, "non_walk_share", "Picks not by weighted walk", UNIT_SHARE);
	table_column(table, "microseconds", "CPU microseconds", UNIT_PLAIN);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct trial trial;

		tangle_settings.lambda = cases[i].lambda;
		tangle_settings.transactions = cases[i].transactions;
		tangle_settings.runs = (given.runs + cases[i].thinning - 1) / cases[i].thinning;
		progress_begin("rates", (uint64_t)tangle_settings.runs * TRIAL_STAGES);
		trial = trial_run(&player, seed);
		progress_end();

		table_number(table, cases[i].lambda);
		table_number(table, cases[i].transactions);
		table_number(table, tangle_settings.runs);
		table_estimate(table, &trial.left_behind);
		table_estimate(table, &trial.stale_tips);
		table_estimate(table, &trial.mean_tips);
		table_estimate(table, &trial.non_walk_share);
		table_estimate(table, &trial.microseconds);
	}
	tangle_settings = given;
}
