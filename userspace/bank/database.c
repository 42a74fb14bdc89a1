// SPDX-License-Identifier: MIT
#include "bank/database.h"

#include "bank/db_postgres.h"
#include "bank/schema.h"
#include "common/error.h"
#include "common/file.h"

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* A mistyped URL must not become a file's name, password and all. */
const char *database_path(struct arena *arena, const char *directory, const char *name)
{
	if (strstr(name, ":/") || strstr(name, "password=") || starts_with(name, "postgres:") ||
	    starts_with(name, "postgresql:") || (name[0] != '/' && strpbrk(name, "@=")))
		return NULL;
	return name[0] == '/' ? name : path_join(arena, directory, name);
}

static struct db *open_url(const char *url)
{
	if (!starts_with(url, "postgresql://") && !starts_with(url, "postgres://"))
		return fail_null(
			"the database must be a file's path, or a URL that starts with postgresql://");
#ifdef HAVE_POSTGRESQL
	return db_open_postgres(url);
#else
	return fail_null("this build has no PostgreSQL support; rebuild it with libpq");
#endif
}

struct db *database_open(const char *directory, const char *name, unsigned int flags)
{
	struct arena arena = { 0 };
	const char *path = database_path(&arena, directory, name);
	struct db *db = path ? db_open_sqlite(path, flags | DB_BULK | DB_SHARED) : open_url(name);

	arena_release(&arena);
	if (!db || !bank_schema_migrate(db))
		return db;
	db_close(db);
	return NULL;
}
