// SPDX-License-Identifier: MIT
#include "sim/command.h"

#include <math.h>

#include "sim/sla/recovery.h"
#include "sim/sla/variant.h"

#define DEFAULT_RUNS 20

static struct experiment experiment = {
	.scenario = {
		.users = 1000,
		.ttps = 6,
		.subset_size = 3,
		.levels = 10,
		.capability = 356,
		.least_capability = 0.2,
		.least_distance = 100,
		.most_distance = 1000,
		.least_tokens = 100,
		.most_tokens = 20000,
		.subset_rate = 0.7,
		.fraction_rate = 0.7,
		.exploration = 0.02,
		.utilisation = 0.05,
	},
	.subset_iterations = 200,
	.fraction_iterations = 60,
};

static struct {
	int variant;
	unsigned int runs;
	double slowdown;
} options = { .variant = -1 };

#define SCENARIO(field) (&experiment.scenario.field)

static const struct flag flags[] = {
	{ "variant", "Run one variant, and not all", .choice = &options.variant,
	  .choices = variant_names },
	{ "runs", "Worlds drawn [20; the slow paper variant runs once, unless alone]",
	  .count = &options.runs, .min = 1, .max = 1e5 },
	{ "users", "Users, |C|", .count = SCENARIO(users), .min = 1, .max = 1e5 },
	{ "ttps", "TTPs, |T|", .count = SCENARIO(ttps), .min = 1, .max = SLA_MAX_TTPS },
	{ "subset", "TTPs that each user chooses, N", .count = SCENARIO(subset_size), .min = 1,
	  .max = SLA_MAX_TTPS },
	{ "levels", "Fractions are multiples of one over this", .count = SCENARIO(levels), .min = 1,
	  .max = 64 },
	{ "capability", "The highest capability, F", .real = SCENARIO(capability), .min = 1e-3,
	  .max = 1e9 },
	{ "least-capability", "The lowest, as a part of F", .real = SCENARIO(least_capability),
	  .min = 1e-3, .max = 1 },
	{ "equal", "Give every TTP capability F", .on = SCENARIO(equal) },
	{ "min-distance", "Shortest distance", .real = SCENARIO(least_distance), .min = 0.1,
	  .max = 1e9 },
	{ "max-distance", "Longest distance", .real = SCENARIO(most_distance), .min = 0.1,
	  .max = 1e9 },
	{ "min-tokens", "Fewest tokens that a user converts, M", .real = SCENARIO(least_tokens),
	  .min = 1, .max = 1e9 },
	{ "max-tokens", "Most tokens", .real = SCENARIO(most_tokens), .min = 1, .max = 1e9 },
	{ "rate", "Layer 1's learning rate, b", .real = SCENARIO(subset_rate), .min = 1e-4,
	  .max = 1 },
	{ "fraction-rate", "Layer 2's learning rate, b'", .real = SCENARIO(fraction_rate),
	  .min = 1e-4, .max = 1 },
	{ "exploration", "Share of the default's choices that explore",
	  .real = SCENARIO(exploration), .min = 1e-4, .max = 0.5 },
	{ "utilisation", "Part of a timeslot for which a TTP works", .real = SCENARIO(utilisation),
	  .min = 1e-4, .max = 10 },
	{ "iterations", "Least iterations of layer 1", .count = &experiment.subset_iterations,
	  .min = 1, .max = 1e6 },
	{ "fraction-iterations", "Least iterations of layer 2",
	  .count = &experiment.fraction_iterations, .min = 1, .max = 1e6 },
	{ "max-iterations", "Most iterations of a layer [1000; for paper, 20000]",
	  .count = &experiment.most_iterations, .min = 1, .max = 1e6 },
	{ "slowdown", "Instead, slow one TTP by this factor and restore it",
	  .real = &options.slowdown, .min = 1, .max = 1e6 },
	{ 0 },
};

static void check_scenario(const struct scenario *scenario)
{
	if (scenario->subset_size > scenario->ttps)
		fail_usage("--subset cannot exceed --ttps");
	if (scenario->subset_size > scenario->levels)
		fail_usage("--subset cannot exceed --levels, as every chosen TTP gets a level");
	if (scenario->least_distance > scenario->most_distance)
		fail_usage("--min-distance cannot exceed --max-distance");
	if (scenario->least_tokens > scenario->most_tokens)
		fail_usage("--min-tokens cannot exceed --max-tokens");
}

static void plan_runs(struct results *results)
{
	for (int variant = 0; variant < VARIANTS; variant++) {
		bool enumerates = variant == VARIANT_PAPER || variant == VARIANT_RESCALED;
		unsigned int runs = options.runs ? options.runs : DEFAULT_RUNS;

		if (variant == VARIANT_PAPER && (options.variant < 0 || !options.runs))
			runs = 1;
		experiment.runs[variant] = 0;
		if (options.variant >= 0 && options.variant != variant)
			continue;
		if (!enumerates || automata_fit(&experiment.scenario))
			experiment.runs[variant] = runs;
		else if (options.variant >= 0)
			fail_usage(
				"'%s' lists every subset and split, and these are too many; lower --ttps, --subset or --levels",
				variant_names[variant]);
		else
			results_note(results, "'%s' is left out: it would have too many actions.",
				     variant_names[variant]);
	}
	experiment.shown = options.variant >= 0 ? options.variant : VARIANT_DEFAULT;
}

static void add_figures(struct results *results, const struct variant_measures *shown)
{
	results_text(results, "variant", "Variant", variant_names[experiment.shown]);
	results_number(results, "runs", "Runs", UNIT_PLAIN, shown->iterations.count);
	results_estimate(results, "iterations", "Layer 1: iterations", UNIT_PLAIN,
			 &shown->iterations);
	results_number(results, "converged", "Layer 1: runs that converged", UNIT_SHARE,
		       shown->converged.mean);
	results_estimate(results, "reward_vs_random", "Layer 1: reward ÷ random", UNIT_PLAIN,
			 &shown->vs_random);
	results_estimate(results, "reward_vs_best", "Layer 1: reward ÷ best response", UNIT_SHARE,
			 &shown->vs_best);
	results_estimate(results, "fraction_iterations", "Layer 2: iterations", UNIT_PLAIN,
			 &shown->fraction_iterations);
	results_number(results, "fraction_converged", "Layer 2: runs that converged", UNIT_SHARE,
		       shown->fraction_converged.mean);
	results_estimate(results, "fraction_reward_vs_best", "Layer 2: reward ÷ best response",
			 UNIT_SHARE, &shown->fraction_vs_best);
	results_estimate(results, "finish_time", "Layer 2: time to finish ÷ ideal", UNIT_PLAIN,
			 &shown->finish_time);
	results_estimate(results, "converged_cpu_ms", "CPU until both converge or stop, ms",
			 UNIT_PLAIN, &shown->converged_ms);
	results_estimate(results, "horizon_cpu_ms", "CPU for all the iterations asked, ms",
			 UNIT_PLAIN, &shown->horizon_ms);
}

static struct table *start_comparison(struct results *results, const char *key, const char *title)
{
	struct table *table = results_table(results, key, title);

	table_column(table, "variant", "Variant", UNIT_PLAIN);
	table_column(table, "iterations", "Iterations", UNIT_PLAIN);
	table_column(table, "converged", "Converged", UNIT_SHARE);
	table_column(table, "reward_vs_best", "Reward ÷ best", UNIT_SHARE);
	return table;
}

static void compare_subsets(struct results *results, const struct variant_measures *measures)
{
	static const char *const ranks[VARIANTS] = {
		[VARIANT_PAPER] = "1st; 200 iterations",
		[VARIANT_CAPABLE] = "2nd",
		[VARIANT_NEAREST] = "3rd",
		[VARIANT_RANDOM] = "4th",
	};
	struct table *table =
		start_comparison(results, "subset_variants", "Layer 1: choosing TTPs");

	table_column(table, "reward_vs_random", "Reward ÷ random", UNIT_PLAIN);
	table_column(table, "paper", "The paper says", UNIT_PLAIN);
	for (enum variant variant = 0; variant < VARIANT_EQUAL; variant++) {
		if (!experiment.runs[variant])
			continue;
		table_text(table, "%s", variant_names[variant]);
		table_estimate(table, &measures[variant].iterations);
		table_number(table, measures[variant].converged.mean);
		table_estimate(table, &measures[variant].vs_best);
		table_estimate(table, &measures[variant].vs_random);
		table_text(table, "%s", ranks[variant] ? ranks[variant] : "");
	}
	table_plot(table, (struct plot){ PLOT_BARS, "Fig. 5a: ways to choose TTPs",
					 "Reward ÷ random", 4, 1 });
}

static void compare_fractions(struct results *results, const struct variant_measures *measures)
{
	struct table *table =
		start_comparison(results, "fraction_variants", "Layer 2: choosing fractions");

	table_column(table, "finish_time", "Finish ÷ ideal", UNIT_PLAIN);
	table_column(table, "paper", "The paper says", UNIT_PLAIN);
	for (enum variant variant = 0; variant < VARIANTS; variant++) {
		if (!experiment.runs[variant] ||
		    (variant > VARIANT_BEST && variant < VARIANT_EQUAL))
			continue;
		table_text(table, "%s", variant_names[variant]);
		table_estimate(table, &measures[variant].fraction_iterations);
		table_number(table, measures[variant].fraction_converged.mean);
		table_estimate(table, &measures[variant].fraction_vs_best);
		table_estimate(table, &measures[variant].finish_time);
		table_text(table, "%s", variant == VARIANT_PAPER ? "1st; 60 iterations" : "");
	}
	table_plot(table, (struct plot){ PLOT_BARS, "Fig. 5b: ways to choose fractions",
					 "Reward ÷ best response", 3, 1 });
	table_plot(table, (struct plot){ PLOT_BARS, "Time until a user's slowest TTP finishes",
					 "Time ÷ ideal", 4, 1 });
	results_note(
		results,
		"Reward (3) shares out each TTP's capability among its users, so its mean hardly depends on the fractions while every TTP is in use. The time to finish tells the variants apart. Best response is an equilibrium and not the highest mean, so a baseline can pass 100%%. The paper took 8.4 s for 200 and 60 iterations; its variant is slow, and runs once here.");
}

static void run(struct results *results, uint64_t seed)
{
	struct variant_measures measures[VARIANTS] = { 0 };

	check_scenario(&experiment.scenario);
	if (options.slowdown) {
		if (options.variant > VARIANT_DEFAULT)
			fail_usage("--slowdown runs only the default variant");
		study_recovery(results, &experiment.scenario, options.slowdown,
			       options.runs ? options.runs : DEFAULT_RUNS, seed);
		return;
	}

	experiment.seed = seed;
	plan_runs(results);
	experiment_run(&experiment, results, measures);
	add_figures(results, &measures[experiment.shown]);
	if (options.variant < 0) {
		compare_subsets(results, measures);
		compare_fractions(results, measures);
	}
}

static void report(struct results *results, uint64_t seed)
{
	unsigned int runs = options.runs;

	run(results_section(results, "Unequal TTPs, as the paper's Fig. 4 needs"), seed);
	experiment.scenario.equal = true;
	run(results_section(results, "Equal TTPs, as its text says"), seed);
	experiment.scenario.equal = false;
	options.variant = VARIANT_PAPER;
	options.runs = 1;
	run(results_section(results, "The paper's automata as printed"), seed);
	options.runs = runs;
	options.variant = VARIANT_DEFAULT;
	options.slowdown = 10;
	run(results_section(results, "Recovery"), seed);
}

const struct command sla_command = {
	.name = "sla",
	.summary = "Learn which TTPs to use, and in what fractions",
	.flags = flags,
	.run = run,
	.report = report,
};
