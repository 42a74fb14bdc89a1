// SPDX-License-Identifier: MIT
#include "sim/command.h"

#include <stdio.h>

#include "learn/sla.h"
#include "sim/privacy/bank.h"

#define MOST_PAYMENTS 20000000

static const char *const behaviour_names[BEHAVIOURS + 1] = { "exact", "empty", "default" };
static const char *const behaviour_headings[BEHAVIOURS] = { "Exact", "Empty", "Default" };
static const double usual_rates[] = { 1, 10, 100, 1000 };

static struct economy base = {
	.users = 20000,
	.payments_each = 10,
	.ttps = 6,
	.subset_size = 3,
	.batch_users = 128,
	.studied_deposits = 4000,
	.least_price = 100,
	.most_price = 20000,
	.batch_wait = 0.25,
	.least_latency = 0.005,
	.most_latency = 0.05,
};

static struct {
	int behaviour;
	unsigned int runs;
} options = { .behaviour = -1, .runs = 3 };

static const struct flag flags[] = {
	{ "policy", "Run one policy, and not all", .choice = &options.behaviour,
	  .choices = behaviour_names },
	{ "rate", "Payments per second [1, 10, 100 and 1000]", .real = &base.rate, .min = 0.01,
	  .max = 1e4 },
	{ "runs", "Economies, besides the one that trains the bank", .count = &options.runs,
	  .min = 1, .max = 1e4 },
	{ "users", "Wallets", .count = &base.users, .min = 1, .max = 1e6 },
	{ "payments", "Mean payments of each default wallet", .count = &base.payments_each,
	  .min = 1, .max = 1000 },
	{ "deposits", "Deposits that the bank studies in each run", .count = &base.studied_deposits,
	  .min = 1, .max = 1e6 },
	{ "ttps", "TTPs; one TTP is always run beside them", .count = &base.ttps, .min = 1,
	  .max = SLA_MAX_TTPS },
	{ "subset", "TTPs that each wallet uses", .count = &base.subset_size, .min = 1,
	  .max = SLA_MAX_TTPS },
	{ "min-price", "Lowest price, in tokens", .count = &base.least_price, .min = 1,
	  .max = 500000 },
	{ "max-price", "Highest price", .count = &base.most_price, .min = 1, .max = 500000 },
	{ "batch-users", "Shares that fill a batch", .count = &base.batch_users, .min = 1,
	  .max = 1e6 },
	{ "batch-wait", "Seconds that an urgent share waits for more", .real = &base.batch_wait,
	  .min = 1e-3, .max = 60 },
	{ "min-latency", "Fewest seconds from withdrawal to a TTP", .real = &base.least_latency,
	  .min = 0, .max = 60 },
	{ "max-latency", "Most seconds", .real = &base.most_latency, .min = 0, .max = 60 },
	{ 0 },
};

struct finding {
	struct sample named, named_withdrawing, from_float;
};

static struct finding investigate(const struct economy *economy, uint64_t seed)
{
	struct curious_bank *bank = NULL;
	struct finding finding = { 0 };

	for (unsigned int run = 0; run <= options.runs; run++) {
		struct ledger ledger;
		struct rng rng;

		rng_seed(&rng, seed, run);
		ledger_simulate(&ledger, economy, &rng);
		if (run == 0) {
			bank = curious_bank_train(economy, &ledger);
		} else {
			struct naming naming = curious_bank_name(bank, &ledger);

			sample_add(&finding.named, naming.of_all);
			sample_add(&finding.named_withdrawing, naming.of_withdrawing);
			sample_add(&finding.from_float, ledger.share_from_float);
		}
		ledger_free(&ledger);
		progress_step();
	}
	curious_bank_free(bank);
	return finding;
}

static bool wanted(int behaviour)
{
	return options.behaviour < 0 || options.behaviour == behaviour;
}

/* Returns the finding for the last rate and policy. */
static struct finding add_table(struct results *results, unsigned int ttps, const double *rates,
				size_t rate_count, uint64_t seed)
{
	struct finding finding = { 0 };
	struct economy economy = base;
	struct table *table;
	char title[64];

	snprintf(title, sizeof(title), "Payers named, with %u TTP%s", ttps, ttps > 1 ? "s" : "");
	table = results_table(results, ttps == base.ttps ? "rates" : "one_ttp", title);
	table_column(table, "rate", "Payments per second", UNIT_PLAIN);
	for (int behaviour = 0; behaviour < BEHAVIOURS; behaviour++)
		if (wanted(behaviour))
			table_column(table, behaviour_names[behaviour],
				     behaviour_headings[behaviour], UNIT_SHARE);
	table_plot(table, (struct plot){ .title = table->title,
					 .y_label = "Payers named",
					 .log_x = true,
					 .log_y = true });

	economy.ttps = ttps;
	for (size_t i = 0; i < rate_count; i++) {
		economy.rate = rates[i];
		table_number(table, rates[i]);
		for (economy.behaviour = 0; economy.behaviour < BEHAVIOURS; economy.behaviour++) {
			if (!wanted(economy.behaviour))
				continue;
			finding = investigate(&economy, seed);
			table_estimate(table, &finding.named);
		}
	}
	return finding;
}

static void run(struct results *results, uint64_t seed)
{
	const double *rates = base.rate ? &base.rate : usual_rates;
	size_t rate_count = base.rate ? 1 : ARRAY_SIZE(usual_rates);
	struct finding last;

	if (base.least_price > base.most_price)
		fail_usage("--min-price cannot exceed --max-price");
	if ((double)base.users * base.payments_each > MOST_PAYMENTS)
		fail_usage("--users times --payments cannot exceed %d", MOST_PAYMENTS);
	if (base.least_latency > base.most_latency)
		fail_usage("--min-latency cannot exceed --max-latency");

	progress_begin("Privacy", (options.runs + 1) * rate_count * (base.ttps > 1 ? 2 : 1) *
					  (options.behaviour < 0 ? BEHAVIOURS : 1));
	last = add_table(results, base.ttps, rates, rate_count, seed);
	if (base.ttps > 1)
		add_table(results, 1, rates, rate_count, seed);

	results_text(
		results, "policy", "Policy",
		behaviour_names[options.behaviour < 0 ? BEHAVIOUR_DEFAULT : options.behaviour]);
	results_number(results, "rate", "Payments per second", UNIT_PLAIN, rates[rate_count - 1]);
	results_number(results, "ttps", "TTPs", UNIT_PLAIN, base.ttps);
	results_estimate(results, "named", "Payers that the bank names", UNIT_SHARE, &last.named);
	results_estimate(results, "named_withdrawing", "Among those who had to withdraw first",
			 UNIT_SHARE, &last.named_withdrawing);
	results_estimate(results, "from_float", "Payments made from the float", UNIT_SHARE,
			 &last.from_float);
	results_note(
		results,
		"Exact withdraws and blinds the price, as in the paper's timeline C. Empty is the wallet's policy when it holds no tokens. Default is the same wallet over its first %u payments. The bank uses amounts, times, batches and lot sizes, one deposit at a time, and no network addresses. The paper claims that several TTPs hide the payer, and gives no figure.",
		base.payments_each);
}

const struct command privacy_command = {
	.name = "privacy",
	.summary = "Let a curious bank link deposits to withdrawals",
	.flags = flags,
	.run = run,
};
