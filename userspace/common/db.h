/* SPDX-License-Identifier: MIT */
#ifndef COMMON_DB_H
#define COMMON_DB_H

/*
 * SQL with parameters (?1, ?2...), in a dialect that every engine takes. SQL text must be a string
 * literal: its address finds the prepared statement.
 *
 * Errors are sticky. After one, queries return no rows and the transaction cannot commit, so logic
 * needs no checks of its own, provided that nothing it decides is acted on before the commit.
 */

#include "common/span.h"

struct db;
struct db_rows;

struct db_value {
	enum {
		DB_INTEGER,
		DB_BYTES,
		DB_STRING
	} type;
	int64_t integer;
	span bytes;
};

#define DB_INT(value) ((struct db_value){ DB_INTEGER, (int64_t)(value) })
#define DB_BLOB(value) ((struct db_value){ DB_BYTES, 0, value })
#define DB_TEXT(value) ((struct db_value){ DB_STRING, 0, SPAN_TEXT(value) })

enum db_open_flags {
	DB_CREATE = 1,
	DB_BULK = 2, /* a large, busy store without secrets: big caches, and deletes do not erase */
	DB_SHARED = 4, /* other processes may have it open too */
	DB_LARGE_CACHE = 8, /* 128 MiB, for a process that reads the same indexes all day */
};

/* The file has mode 0600, and a commit is on disk when it returns. */
struct db *db_open_sqlite(const char *path, unsigned int flags);
void db_close(struct db *db);

/* Runs the scripts that the database has not had yet. Refuses one from a later release. */
int db_migrate(struct db *db, const char *const *scripts, size_t count);

/* Readers see one snapshot. Writers exclude each other, across processes too. */
enum db_access {
	DB_READ,
	DB_WRITE
};

void db_begin(struct db *db, enum db_access access);
/* On failure the transaction is rolled back, or its fate is unknown. */
int db_commit(struct db *db);
void db_rollback(struct db *db);
/* Commits if @work returns 0, and rolls back otherwise. */
int db_transact(struct db *db, enum db_access access, int (*work)(void *context), void *context);

bool db_failed(const struct db *db);
/* Dooms the transaction, as when stored data makes no sense. */
void db_fail(struct db *db, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Rows and their values last until the same SQL runs again or the transaction ends. */
struct db_rows *db_query_values(struct db *db, const char *sql, const struct db_value *values,
				size_t count);
bool db_next(struct db_rows *rows);
int64_t db_int(struct db_rows *rows, int column);
span db_blob(struct db_rows *rows, int column);
const char *db_text(struct db_rows *rows, int column);
/* Copies a value that must fill @out exactly. */
void db_copy(struct db_rows *rows, int column, span out);

struct db_rows *db_first(struct db_rows *rows);
int64_t db_first_int(struct db_rows *rows);
int64_t db_finish(struct db_rows *rows);

#define DB_VALUES(...)             \
	(const struct db_value[])  \
	{                          \
		{ 0 }, __VA_ARGS__ \
	}
/* All rows, for db_next(). */
#define db_query(db, sql, ...)                                  \
	db_query_values(db, "" sql, DB_VALUES(__VA_ARGS__) + 1, \
			sizeof(DB_VALUES(__VA_ARGS__)) / sizeof(struct db_value) - 1)
/* The first row, or NULL. */
#define db_row(...) db_first(db_query(__VA_ARGS__))
/* The first column of the first row, or 0. */
#define db_scalar(...) db_first_int(db_query(__VA_ARGS__))
/* The number of rows that the statement changed. */
#define db_run(...) db_finish(db_query(__VA_ARGS__))

#endif
