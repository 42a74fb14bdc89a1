// SPDX-License-Identifier: MIT
#include "bank/publish.h"
#include "bank/teller.h"
#include "common/cli.h"
#include "common/clock.h"
#include "common/log.h"
#include "common/server.h"
#include "common/service.h"

/* Longer than between two rounds of upkeep, each of which tries the database. */
#define FAILURE_LINGERS_MS 3000

struct watched {
	const struct bank *bank;
	const struct teller *teller;
};

static const char *directory = BANK_DIRECTORY, *settings_path;

static const char *find_trouble(void *context)
{
	const struct bank *bank = ((struct watched *)context)->bank;

	if (bank->storage_failures && clock_ms() - bank->last_failure_ms < FAILURE_LINGERS_MS)
		return "the database is failing; see the bank's log";
	if (bank->state.hold)
		return "the bank is on hold; see 'pufcash-admin status'";
	return NULL;
}

static void report(void *context, struct metrics_page *page)
{
	const struct watched *watched = context;
	const struct bank *bank = watched->bank;

	metrics_add(page, "on_hold", "1 while the database may be stale.", !!bank->state.hold);
	metrics_add(page, "storage_failures_total", "Transactions that the database failed.",
		    bank->storage_failures);
	server_report(teller_server(watched->teller), page);
}

static int publish(struct watched *watched)
{
	const struct bank_settings *settings = &watched->bank->settings;

	return service_publish(&(struct metrics_options){
		"bank", settings->metrics, settings->listen, find_trouble, report, watched });
}

static int serve(char **arguments)
{
	struct bank *bank = bank_open(directory, settings_path, DB_LARGE_CACHE);
	struct event_base *base = bank ? service_open(directory) : NULL;
	struct teller *teller = base ? teller_open(base, bank) : NULL;
	struct watched watched = { bank, teller };
	struct bank_publisher *publisher = teller ? bank_publisher_open(base, bank) : NULL;
	int result = publisher ? publish(&watched) : -1;

	if (!result) {
		log_info("listening on %s", bank->settings.listen);
		if (bank->state.hold)
			log_warning("on hold; see 'pufcash-admin status'");
		service_ready();
		service_run();
	}
	bank_publisher_close(publisher);
	teller_close(teller);
	bank_close(bank);
	service_close();
	return result;
}

static int health(char **arguments)
{
	return service_check(directory);
}

static const struct cli_option options[] = {
	{ "directory", 'C', "DIR", "The state directory (" BANK_DIRECTORY ")", &directory, true },
	{ "config", 'c', "FILE", "The settings (DIR/" BANK_SETTINGS_FILE ")", &settings_path,
	  true },
	{ NULL },
};

static const struct cli_command commands[] = {
	{ "", "", NULL, "Serve until SIGTERM", serve },
	{ "health", "", NULL, "Ask the running service whether it is healthy", health },
	{ NULL },
};

int main(int argc, char **argv)
{
	static const struct cli_program program = { "pufcash-bankd", "The PUF-Cash bank.", options,
						    commands };

	alloc_keep_freed();
	return cli_run(&program, argc, argv);
}
