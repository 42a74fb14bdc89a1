// SPDX-License-Identifier: MIT
/* pufcash-sim attack */
#include <string.h>

#include "sim/command.h"
#include "sim/tangle/attacker.h"

#define MAX_DEFENDERS 6
/* Delays of honest traffic that a run needs once the attack is out. */
#define LEAST_AFTERMATH 10

static const char *const kind_names[] = { "parasite", "splitting", "lazy", "spam", NULL };
static const char *const kind_titles[ATTACK_KINDS] = {
	"Parasite chain: honest transactions that approve it",
	"Splitting: honest transactions on the branch that loses",
	"Lazy tips: honest transactions that approve the double spend",
	"Tip spam: honest transactions that approve the double spend",
};

static const double usual_shares[] = { 0.1, 0.2, 0.3, 0.4, 0.45 };

static struct {
	int kind;
	double share, secrecy, misled;
	/* The default outlasts the DAG's longest patience. */
	unsigned int transactions;
} options = { .kind = -1, .secrecy = 8, .misled = -1, .transactions = 2000 };

static const struct flag flags[] = {
	{ "attack", "Run one attack", .choice = &options.kind, .choices = kind_names },
	{ "share", "The attacker's share of transactions; by default 0.1 to 0.45",
	  .real = &options.share, .min = 0.001, .max = 0.9 },
	{ "secrecy", "Delays for which a parasite chain or burst of spam is withheld",
	  .real = &options.secrecy, .max = 1e6 },
	{ "misled",
	  "Share of issuers that get the later of two close spends first; 0.5 if splitting, else 0",
	  .real = &options.misled, .max = 1 },
	{ "transactions", "Honest transactions in a run", .count = &options.transactions, .min = 2,
	  .max = 1e6 },
	TANGLE_FLAGS,
	{ 0 },
};

struct lineup {
	struct player players[MAX_DEFENDERS];
	size_t count;
};

struct defence {
	struct sample branch_approval, attacker_parents, success, suspects, honest_suspects;
};

static struct player *enlist(struct lineup *lineup, const char *name, const char *label)
{
	struct player *player = &lineup->players[lineup->count++];

	*player = player_ready(name);
	player->label = label;
	player->options.suspect_outliers = true;
	return player;
}

static struct lineup choose_lineup(void)
{
	const char *chosen = chosen_policy(), *first = chosen ? chosen : "default";
	struct lineup lineup = { 0 };

	if (chosen && strcmp(chosen, "mix") == 0)
		fail_usage(
			"mix takes its frequencies from a run of 'tangle'; choose another policy");
	enlist(&lineup, first, first);
	if (chosen)
		return lineup;

	enlist(&lineup, "mcmc", "mcmc");
	enlist(&lineup, "mcmc", "mcmc-deep")->options.deep_start = true;
	enlist(&lineup, "mcmc", "mcmc-guarded")->options.guarded = true;
	enlist(&lineup, "paper", "paper");
	enlist(&lineup, "urts", "urts");
	return lineup;
}

static struct defence defend(const struct attack *attack, const struct player *player,
			     uint64_t seed)
{
	struct defence defence = { 0 };

	for (unsigned int run = 0; run < tangle_settings.runs; run++) {
		struct attack_outcome outcome = attack_run(attack, player, seed, run);

		sample_add(&defence.branch_approval, outcome.branch_approval);
		sample_add(&defence.attacker_parents, outcome.attacker_parents);
		sample_add(&defence.success, outcome.succeeded);
		sample_add(&defence.suspects, outcome.suspects);
		sample_add(&defence.honest_suspects, outcome.honest_suspects);
		progress_step();
	}
	return defence;
}

static struct table *begin_details(struct results *results)
{
	struct table *table = results_series(results, "details", "Every measure of every case");

	table_column(table, "attack", "Attack", UNIT_PLAIN);
	table_column(table, "share", "Attacker's share", UNIT_SHARE);
	table_column(table, "policy", "Policy", UNIT_PLAIN);
	table_column(table, "branch_approval", "Approve the branch", UNIT_SHARE);
	table_column(table, "attacker_parents", "Parents by the attacker", UNIT_SHARE);
	table_column(table, "success", "Attack succeeds", UNIT_SHARE);
	table_column(table, "suspects", "In M", UNIT_PLAIN);
	table_column(table, "honest_suspects", "Honest in M", UNIT_PLAIN);
	return table;
}

static void add_detail(struct table *table, const struct attack *attack, const char *label,
		       const struct defence *defence)
{
	table_text(table, "%s", kind_names[attack->kind]);
	table_number(table, attack->share);
	table_text(table, "%s", label);
	table_estimate(table, &defence->branch_approval);
	table_estimate(table, &defence->attacker_parents);
	table_estimate(table, &defence->success);
	table_estimate(table, &defence->suspects);
	table_estimate(table, &defence->honest_suspects);
}

static void run_kind(struct results *results, struct table *details, const struct lineup *lineup,
		     enum attack_kind kind, uint64_t seed)
{
	struct table *table = results_table(results, kind_names[kind], kind_titles[kind]);
	const double *shares = options.share ? &options.share : usual_shares;
	size_t share_count = options.share ? 1 : ARRAY_SIZE(usual_shares);
	double usual_misled = kind == ATTACK_SPLITTING ? 0.5 : 0;
	struct attack attack = {
		.kind = kind,
		.secrecy = options.secrecy,
		.misled = options.misled < 0 ? usual_misled : options.misled,
		.transactions = options.transactions,
	};

	table_column(table, "share", "Attacker's share", UNIT_SHARE);
	for (size_t i = 0; i < lineup->count; i++)
		table_column(table, lineup->players[i].label, lineup->players[i].label, UNIT_SHARE);

	progress_begin(kind_names[kind],
		       (uint64_t)share_count * lineup->count * tangle_settings.runs);
	for (size_t row = 0; row < share_count; row++) {
		attack.share = shares[row];
		table_number(table, attack.share);
		for (size_t i = 0; i < lineup->count; i++) {
			struct defence defence = defend(&attack, &lineup->players[i], seed);

			table_estimate(table, &defence.branch_approval);
			add_detail(details, &attack, lineup->players[i].label, &defence);
		}
	}
	progress_end();
	table_plot(table, (struct plot){ PLOT_LINES, kind_titles[kind], "Honest transactions" });
}

static void run(struct results *results, uint64_t seed)
{
	double needed = tangle_settings.lambda * (ATTACK_START + options.secrecy + LEAST_AFTERMATH);
	struct lineup lineup;
	struct table *details;

	if (options.transactions < needed)
		fail_usage(
			"the run would end before the attack shows; give --transactions %.0f or more",
			needed + 0.5);
	lineup = choose_lineup();
	details = begin_details(results);

	results_number(results, "runs", "Runs", UNIT_PLAIN, tangle_settings.runs);
	for (int kind = 0; kind < ATTACK_KINDS; kind++)
		if (options.kind < 0 || options.kind == kind)
			run_kind(results, details, &lineup, kind, seed);
	results_note(results,
		     "The paper ran no attack. Here the set M is live, and no issuer approves "
		     "both spends. A guarded policy also refuses the spend that is losing. "
		     "mcmc-deep walks from the genesis. A chain has a single tip, so urts seldom "
		     "meets it. An attacker who also decides which spend each issuer gets first "
		     "can choose the winner: try --secrecy 0 --misled 0.5.");
}

const struct command attack_command = {
	"attack",
	"Run parasite chains, splitting, lazy tips and tip spam against tip selection",
	flags,
	run,
};
