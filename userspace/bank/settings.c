// SPDX-License-Identifier: MIT
#include "bank/settings.h"

#include "bank/database.h"
#include "common/config.h"
#include "common/error.h"
#include "common/file.h"
#include "common/text.h"

#define MAX_FILE_SIZE (256 << 10)
/* What fits on a line that inih reads. */
#define MAX_DATABASE_NAME 185

int bank_settings_load(struct bank_settings *settings, struct arena *arena, const char *path)
{
	const struct setting table[] = {
		{ "bank", "listen", .text = &settings->listen },
		{ "bank", "address", .text = &settings->addresses, .repeats = true },
		{ "bank", "database", .text = &settings->database, .verbatim = true },
		{ "bank", "commit_interval_ms", .number = &settings->commit_interval_ms, 0, 1000 },
		{ "bank", "cache_mb", .number = &settings->cache_mb, 16, 1 << 20 },
		{ "metrics", "listen", .text = &settings->metrics },
		{ "limits", "connections", .number = &settings->max_connections, 1, 1000000 },
		{ "limits", "quota_interval_s", .number = &settings->quota_interval_s, 1,
		  31 * 86400 },
		PUBLISH_SETTINGS(&settings->tangle),
		{ NULL },
	};

	*settings = (struct bank_settings){
		.listen = BANK_LISTEN,
		.database = DEFAULT_DATABASE,
		.max_connections = 10000,
		.commit_interval_ms = 20,
		.cache_mb = 704,
		.quota_interval_s = 3600,
	};
	if (config_load(arena, path, table))
		return -1;
	if (!settings->addresses)
		settings->addresses = settings->listen;
	return 0;
}

static bool sets_database(const char *line)
{
	line += strspn(line, " \t\v\f\xc2\xa0");
	return strcspn(line, " \t\v\f\xc2=:") == strlen("database") &&
	       !strncasecmp(line, "database", strlen("database"));
}

const char *bank_settings_with_database(struct arena *arena, const char *path, const char *database)
{
	if (!text_is_printable(database) || strlen(database) > MAX_DATABASE_NAME ||
	    strstr(database, " ;"))
		return fail_null("a database's name must be at most %d printable characters",
				 MAX_DATABASE_NAME);

	const char *old = file_read_text(arena, path, MAX_FILE_SIZE);
	if (!old)
		return NULL;

	char *kept = arena_alloc(arena, strlen(old) + 1, 1), *end = kept;
	for (size_t length; *old; old += length) {
		length = strcspn(old, "\r\n");
		length += !!old[length];
		if (!sets_database(old))
			end = mempcpy(end, old, length);
	}
	return arena_text(arena, "%s\n[bank]\ndatabase = %s\n", kept, database);
}
