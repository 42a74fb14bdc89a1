// SPDX-License-Identifier: MIT
#include "wallet/settings.h"

#include <inttypes.h>
#include <puf.h>

#include "common/address.h"
#include "common/config.h"
#include "common/error.h"
#include "common/file.h"
#include "common/protocol.h"
#include "common/text.h"
#include "wallet/policy.h"
#include "wallet/request.h"

#define MAX_TIMEOUT_MS 600000

const struct wallet_settings wallet_default_settings = {
	.device = PUF_DEFAULT_DEVICE,
	.bank_timeout_ms = 20000,
	.ttp_timeout_ms = 3000,
	.payee_timeout_ms = 25000,
	.ttps_at_once = 3,
	.most_float = POLICY_MOST_FLOAT,
	.float_speedup = 1,
	.offline_limit = 50000,
	.max_connections = 128,
};

static const struct setting *table_of(struct arena *arena, struct wallet_settings *s)
{
	const struct setting table[] = {
		{ "wallet", "device", .text = &s->device },
		{ "wallet", "listen", .text = &s->listen },
		{ "wallet", "address", .text = &s->address },
		{ "wallet", "name", .text = &s->name, .verbatim = true },
		{ "wallet", "bank", .text = &s->bank_addresses, .repeats = true },
		{ "bank", "timeout_ms", .number = &s->bank_timeout_ms, 1, MAX_TIMEOUT_MS },
		{ "ttps", "timeout_ms", .number = &s->ttp_timeout_ms, 1, MAX_TIMEOUT_MS },
		{ "ttps", "at_once", .number = &s->ttps_at_once, 1, MAX_TTPS },
		{ "payees", "timeout_ms", .number = &s->payee_timeout_ms, 1, MAX_TIMEOUT_MS },
		{ "float", "least", .cents = &s->least_float },
		{ "float", "most", .cents = &s->most_float },
		{ "float", "speedup", .number = &s->float_speedup, 1, 100000 },
		{ "offline", "limit", .cents = &s->offline_limit },
		{ "metrics", "listen", .text = &s->metrics },
		{ "limits", "connections", .number = &s->max_connections, 1, 100000 },
		{ NULL },
	};

	return memcpy(arena_alloc(arena, 1, sizeof(table)), table, sizeof(table));
}

static int check(const struct wallet_settings *settings)
{
	if (!text_is_printable(settings->device))
		return fail("the device's name has a control character");
	if ((settings->listen && address_check(settings->listen)) ||
	    (settings->address && address_check(settings->address)))
		return -1;
	if (settings->name && strstr(settings->name, " ;"))
		return fail("the payee's name cannot have \" ;\", which starts a comment");
	return settings->name ? request_check_name(settings->name) : 0;
}

int settings_load(struct arena *arena, const char *path, struct wallet_settings *settings)
{
	*settings = wallet_default_settings;
	if (config_load(arena, path, table_of(arena, settings)))
		return -1;
	return check(settings) ? fail("%s: %s", path, error_text()) : 0;
}

/* NULL for a default. */
static const char *format_value(struct arena *arena, const struct setting *setting,
				const struct setting *usual)
{
	if (setting->number && *setting->number != *usual->number)
		return arena_text(arena, "%" PRId64, *setting->number);
	if (setting->cents && *setting->cents != *usual->cents && !*setting->cents)
		return "0";
	if (setting->cents && *setting->cents != *usual->cents)
		return arena_text(arena, "%" PRId64 ".%02" PRId64, *setting->cents / 100,
				  *setting->cents % 100);
	return setting->text ? *setting->text : NULL;
}

int settings_save(const char *path, const struct wallet_settings *settings)
{
	struct wallet_settings given = *settings, defaults = wallet_default_settings;
	const char *text = "# See pufcash-wallet.ini(5).\n", *section = "";
	struct arena arena = { 0 };
	const struct setting *setting = table_of(&arena, &given);

	for (const struct setting *usual = table_of(&arena, &defaults); usual->name;
	     usual++, setting++) {
		const char *value = format_value(&arena, setting, usual);

		if (!value)
			continue;
		if (strcmp(section, setting->section))
			text = arena_text(&arena, "%s[%s]\n", text, section = setting->section);
		text = arena_text(&arena, "%s%s = %s\n", text, setting->name, value);
	}

	int result = check(settings) ? -1 : file_write(path, SPAN_TEXT(text));
	arena_release(&arena);
	return result;
}
