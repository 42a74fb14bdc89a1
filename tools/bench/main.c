// SPDX-License-Identifier: MIT
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "baselines.h"
#include "common/cli.h"
#include "common/clock.h"
#include "common/error.h"
#include "common/text.h"
#include "crew.h"
#include "devnet.h"
#include "report.h"

#define TEN_DOLLARS 1000
#define PAPER_LEAST 100
#define PAPER_MOST 20000
#define BASELINE_MS_PER_SECOND 25

static struct {
	const char *seconds, *wallets, *at_once, *generators, *unspent, *only;
	const char *directory, *database, *keep, *json;
} typed = { "10", "1000", "640", "2", "0", .directory = "/var/tmp" };

static struct {
	int64_t seconds, wallets, at_once, generators, unspent;
} settings;

struct scenario {
	const char *name, *title;
	struct load load;
	bool after_preload;
};

static const struct scenario scenarios[] = {
	{ "standard", "$10", { TEN_DOLLARS, TEN_DOLLARS } },
	{ "new_payee", "$10, new payee", { TEN_DOLLARS, TEN_DOLLARS, .redial = true } },
	{ "paper_load", "$1 to $200", { PAPER_LEAST, PAPER_MOST } },
	{ "full_bank", "$10, full bank", { TEN_DOLLARS, TEN_DOLLARS }, true },
	{ "old_tokens", "$10, old tokens", { TEN_DOLLARS, TEN_DOLLARS, .spend = SPEND_OLD }, true },
};

static struct crew crew;
static struct outcome outcome;
static uint64_t unspent;

static bool is_wanted(const struct scenario *scenario)
{
	return (!typed.only || !strcmp(typed.only, scenario->name)) &&
	       (!scenario->after_preload || settings.unspent);
}

static int read_number(const char *option, const char *text, int64_t least, int64_t most,
		       int64_t *number)
{
	return text_parse_number(text, least, most, number) ?
		       fail("--%s: %s", option, error_text()) :
		       0;
}

static int read_settings(void)
{
	if (read_number("seconds", typed.seconds, 1, 120, &settings.seconds) ||
	    read_number("generators", typed.generators, 1, MAX_GENERATORS, &settings.generators) ||
	    read_number("wallets", typed.wallets, 2 * settings.generators, 2000,
			&settings.wallets) ||
	    read_number("at-once", typed.at_once, settings.generators, 2000, &settings.at_once) ||
	    read_number("unspent", typed.unspent, 0, 1000000000, &settings.unspent))
		return -1;
	if (settings.unspent && settings.unspent < settings.generators * TEN_DOLLARS)
		return fail("--unspent: give at least %d for each generator", TEN_DOLLARS);
	settings.at_once = MIN(settings.at_once, settings.wallets);
	for (size_t i = 0; i < COUNT_OF(scenarios); i++)
		if (is_wanted(&scenarios[i]))
			return 0;
	return fail("--only: name standard, new_payee or paper_load, or with --unspent, "
		    "full_bank or old_tokens");
}

static void announce(const char *step)
{
	if (isatty(STDERR_FILENO))
		fprintf(stderr, "%s...\n", step);
}

static double crew_cpu_ms(void)
{
	double sum = 0;

	for (size_t i = 0; i < crew.count; i++)
		sum += process_cpu_ms(crew.pids[i]);
	return sum;
}

/* From the first request to the last answer, so that all the work of every payment is counted. */
static int measure(struct load load, int64_t duration_ms, int64_t payments)
{
	double cpu_before_ms = crew_cpu_ms();
	int64_t started_us = clock_us();

	load.at_once = settings.at_once;
	load.duration_ms = duration_ms;
	load.payments = payments;
	if (network_usage(&outcome.before) || crew_run(&crew, &load, &outcome.tally) ||
	    network_usage(&outcome.after))
		return -1;
	outcome.seconds = (clock_us() - started_us) / 1e6;
	outcome.generator_cpu_ms = crew_cpu_ms() - cpu_before_ms;
	if (load.spend == SPEND_NONE)
		unspent += outcome.tally.tokens;
	return 0;
}

/* A payee keeps a payer's connection for half a minute, so each scenario begins with new ones. */
static int warm_up(void)
{
	return measure((struct load){ TEN_DOLLARS, TEN_DOLLARS, .redial = true }, INT32_MAX,
		       settings.wallets);
}

static int preload(void)
{
	announce("Blinding the tokens that stay unspent");
	return measure((struct load){ TEN_DOLLARS, TEN_DOLLARS, .spend = SPEND_NONE }, INT32_MAX,
		       howmany(settings.unspent, TEN_DOLLARS));
}

static int run_scenarios(struct report *report)
{
	announce("Starting the network and enrolling the wallets");
	if (network_up(typed.directory, typed.database) ||
	    crew_start(&crew, settings.generators, settings.wallets))
		return -1;
	for (const struct scenario *next = scenarios; next < scenarios + COUNT_OF(scenarios);
	     next++) {
		if (!is_wanted(next))
			continue;
		if (next->after_preload && !unspent && preload())
			return -1;
		if (warm_up())
			return -1;
		announce(next->title);
		if (measure(next->load, settings.seconds * 1000, INT32_MAX))
			return -1;
		report_scenario(report, next->name, next->title, &next->load, &outcome);
	}
	announce("Auditing");
	return network_audit(unspent);
}

/* It only has to interrupt the wait for the generators, so that the network is taken down. */
static void on_signal(int number)
{
}

static void prepare_process(void)
{
	struct sigaction interrupt = { .sa_handler = on_signal };
	struct rlimit files;

	sigaction(SIGINT, &interrupt, NULL);
	sigaction(SIGTERM, &interrupt, NULL);
	sigaction(SIGHUP, &interrupt, NULL);
	signal(SIGPIPE, SIG_IGN);
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
}

static int run(char **arguments)
{
	if (read_settings())
		return cli_usage_error("%s", error_text());
	prepare_process();

	double baseline_ms = settings.seconds * BASELINE_MS_PER_SECOND;
	struct report *report =
		report_new(baseline_bdhke_coin_ms(baseline_ms), baseline_rsa_coin_ms(baseline_ms));
	int result = run_scenarios(report);

	crew_stop(&crew);
	network_down(typed.keep);
	if (!result)
		report_print(report, typed.json, settings.wallets, settings.at_once, unspent);
	report_free(report);
	return result;
}

static const struct cli_option options[] = {
	{ "seconds", 0, "N", "How long each scenario runs (10)", &typed.seconds, true },
	{ "wallets", 0, "N", "Enrolled wallets (1000)", &typed.wallets, true },
	{ "at-once", 0, "N", "Wallets that are paying at any moment (640)", &typed.at_once, true },
	{ "generators", 0, "N", "Processes that play the wallets (2)", &typed.generators, true },
	{ "unspent", 0, "N", "Also measure with this many unspent tokens in the bank",
	  &typed.unspent, true },
	{ "only", 0, "SCENARIO", "Run just this one", &typed.only, true },
	{ "directory", 0, "DIR", "Where the network's files go, on a real disk (/var/tmp)",
	  &typed.directory, true },
	{ "database", 0, "URL", "An empty PostgreSQL database for the bank (SQLite)",
	  &typed.database, true },
	{ "keep", 0, NULL, "Keep the stopped network's files", &typed.keep, true },
	{ "json", 0, NULL, "Print JSON", &typed.json, true },
	{ NULL },
};

static const struct cli_command commands[] = {
	{ "", "", NULL, "Measure whole payments on a test network of its own", run },
	{ NULL },
};

int main(int argc, char **argv)
{
	static const struct cli_program program = { "pufcash-bench", "The PUF-Cash benchmark.",
						    options, commands };

	command_prefer_siblings(argv[0]);
	return cli_run(&program, argc, argv);
}
