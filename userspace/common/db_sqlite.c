// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include "common/checkpointer.h"
#include "common/db_engine.h"
#include "common/error.h"
#include "common/memory.h"

#define LOCK_WAIT_MS 20000
#define BULK_SETTINGS \
	"PRAGMA page_size = 8192; PRAGMA cache_size = -16384; PRAGMA secure_delete = OFF"
#define LARGE_CACHE "PRAGMA cache_size = -131072"
#define SHARED_LOG_PAGES 16384

struct sqlite_db {
	struct db base;
	sqlite3 *handle;
	struct checkpointer *checkpointer;
};

struct sqlite_rows {
	struct db_rows base;
	sqlite3_stmt *statement;
	int first_step; /* taken by start(), and not yet reported by next() */
};

static sqlite3 *handle_of(struct db *db)
{
	return ((struct sqlite_db *)db)->handle;
}

static sqlite3_stmt *statement_of(struct db_rows *rows)
{
	return ((struct sqlite_rows *)rows)->statement;
}

static int check(struct db *db, int status)
{
	if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
		db_fail(db, "%s", sqlite3_errmsg(handle_of(db)));
	return status;
}

static void run_script(struct db *db, const char *sql)
{
	check(db, sqlite3_exec(handle_of(db), sql, NULL, NULL, NULL));
}

static void begin(struct db *db, enum db_access access)
{
	if (access == DB_WRITE)
		db_run(db, "BEGIN IMMEDIATE");
	else
		db_run(db, "BEGIN");
}

/* A query that was not read to its end would hold its snapshot past the transaction. */
static void end_queries(struct db *db)
{
	for (sqlite3_stmt *s = NULL; (s = sqlite3_next_stmt(handle_of(db), s));)
		if (sqlite3_stmt_busy(s))
			sqlite3_reset(s);
}

static void commit(struct db *db)
{
	end_queries(db);
	db_run(db, "COMMIT");
}

static void rollback(struct db *db)
{
	end_queries(db);
	if (!sqlite3_get_autocommit(handle_of(db)))
		run_script(db, "ROLLBACK");
}

static void close_db(struct db *db)
{
	checkpointer_free(((struct sqlite_db *)db)->checkpointer);
	sqlite3_close(handle_of(db));
	free(db);
}

static struct db_rows *prepare(struct db *db, const char *sql)
{
	sqlite3_stmt *statement;

	if (check(db, sqlite3_prepare_v3(handle_of(db), sql, -1, SQLITE_PREPARE_PERSISTENT,
					 &statement, NULL)))
		return NULL;

	struct sqlite_rows *rows = NEW(struct sqlite_rows);
	rows->statement = statement;
	return &rows->base;
}

static int bind(sqlite3_stmt *statement, int place, const struct db_value *value)
{
	/* A null pointer would be stored as NULL, not as empty. */
	const void *bytes = value->bytes.len ? (const void *)value->bytes.data : "";
	/* A query reads its parameters at each row, when the caller's may be gone. */
	sqlite3_destructor_type keep = sqlite3_column_count(statement) ? SQLITE_TRANSIENT : NULL;

	if (value->type == DB_INTEGER)
		return sqlite3_bind_int64(statement, place, value->integer);
	if (value->type == DB_STRING)
		return sqlite3_bind_text(statement, place, bytes, value->bytes.len, keep);
	return sqlite3_bind_blob(statement, place, bytes, value->bytes.len, keep);
}

static void start(struct db_rows *base, const struct db_value *values, size_t count)
{
	struct sqlite_rows *rows = (struct sqlite_rows *)base;

	sqlite3_reset(rows->statement);
	if ((int)count != sqlite3_bind_parameter_count(rows->statement))
		panic(base->sql);
	for (size_t i = 0; i < count; i++)
		check(base->db, bind(rows->statement, i + 1, &values[i]));
	if (!base->db->failed)
		rows->first_step = check(base->db, sqlite3_step(rows->statement));
}

static bool next(struct db_rows *base)
{
	struct sqlite_rows *rows = (struct sqlite_rows *)base;
	int status = rows->first_step;

	rows->first_step = 0;
	/* Stepping a finished statement would run it again. */
	if (!status && sqlite3_stmt_busy(rows->statement))
		status = check(base->db, sqlite3_step(rows->statement));
	return status == SQLITE_ROW;
}

static int64_t changed(struct db_rows *rows)
{
	return sqlite3_changes(handle_of(rows->db));
}

static int64_t integer(struct db_rows *rows, int column)
{
	return sqlite3_column_int64(statement_of(rows), column);
}

static span blob(struct db_rows *rows, int column)
{
	const void *bytes = sqlite3_column_blob(statement_of(rows), column);

	return SPAN_AT(bytes, sqlite3_column_bytes(statement_of(rows), column));
}

static const char *text(struct db_rows *rows, int column)
{
	return (const char *)sqlite3_column_text(statement_of(rows), column);
}

static void discard(struct db_rows *rows)
{
	sqlite3_finalize(statement_of(rows));
	free(rows);
}

static const struct db_engine sqlite_engine = {
	.begin = begin,
	.commit = commit,
	.rollback = rollback,
	.run_script = run_script,
	.close = close_db,
	.prepare = prepare,
	.start = start,
	.next = next,
	.changed = changed,
	.integer = integer,
	.blob = blob,
	.text = text,
	.discard = discard,
};

/* SQLite would create it 0644. Its journals take the mode of the main file. */
static void create_private(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd >= 0)
		close(fd);
}

/* Either way, a commit that a killed process wrote but did not sync is synced now. */
static void start_log(struct sqlite_db *sqlite, bool shared)
{
	struct db *db = &sqlite->base;

	run_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
	/* Any read makes the log's file. */
	run_script(db, shared ? "PRAGMA schema_version" : "PRAGMA wal_checkpoint(PASSIVE)");
	if (!shared || db->failed)
		return;
	sqlite->checkpointer = checkpointer_new(sqlite->handle, SHARED_LOG_PAGES);
	if (!sqlite->checkpointer)
		db_fail(db, "cannot sync its log: %m");
}

struct db *db_open_sqlite(const char *path, unsigned int flags)
{
	struct sqlite_db *sqlite = NEW(struct sqlite_db);
	struct db *db = &sqlite->base;

	db->engine = &sqlite_engine;
	/* Counting allocations takes a lock for each. After the first open this does nothing. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	if (flags & DB_CREATE)
		create_private(path);
	if (!check(db, sqlite3_open_v2(path, &sqlite->handle,
				       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))) {
		sqlite3_busy_timeout(sqlite->handle, LOCK_WAIT_MS);
		run_script(db, flags & DB_BULK ? BULK_SETTINGS : "PRAGMA secure_delete = ON");
		if (flags & DB_LARGE_CACHE)
			run_script(db, LARGE_CACHE);
		start_log(sqlite, flags & DB_SHARED);
	}
	if (!db->failed)
		return db;
	error_set("cannot open %s: %s", path, db->failure);
	db_close(db);
	return NULL;
}
