// SPDX-License-Identifier: MIT
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <sys/stat.h>

#include "common/checkpointer.h"
#include "common/db.h"
#include "common/file.h"
#include "support/shell.h"

#define LOG_PAGES 40
#define ROWS 2000

static struct db *db;

static int open_db(void **state)
{
	scratch_enter();
	db = db_open_sqlite("test.db", DB_CREATE);
	return !db;
}

static int close_db(void **state)
{
	db_close(db);
	scratch_leave();
	return 0;
}

static void an_error_dooms_its_whole_transaction(void **state)
{
	static const char *const scripts[] = { "CREATE TABLE t (a INTEGER PRIMARY KEY)",
					       "ALTER TABLE t ADD b BLOB" };

	assert_int_equal(db_migrate(db, scripts, 1), 0);
	assert_int_equal(db_migrate(db, scripts, 2), 0);
	assert_int_equal(db_migrate(db, scripts, 1), -1);
	assert_contains(error_text(), "upgrade");

	db_begin(db, DB_WRITE);
	assert_int_equal(db_run(db, "INSERT INTO t VALUES (?1, ?2)", DB_INT(1), DB_BLOB(NO_SPAN)),
			 1);
	assert_int_equal(db_run(db, "INSERT INTO t VALUES (1, NULL)"), 0);
	assert_null(db_row(db, "SELECT a FROM t"));
	assert_int_equal(db_commit(db), -1);
	assert_contains(error_text(), "UNIQUE");

	db_begin(db, DB_READ);
	assert_int_equal(db_scalar(db, "SELECT COUNT(*) + 1 FROM t"), 1);
	assert_int_equal(db_commit(db), 0);
	assert_string_equal(run_ok("stat -c %%a test.db test.db-wal"), "600\n600\n");
}

struct writer {
	sqlite3 *handle;
	struct checkpointer *checkpointer;
};

static void execute(struct writer *writer, const char *sql)
{
	assert_int_equal(sqlite3_exec(writer->handle, sql, NULL, NULL, NULL), SQLITE_OK);
}

static struct writer writer_open(void)
{
	struct writer writer;

	assert_int_equal(sqlite3_open("test.db", &writer.handle), SQLITE_OK);
	sqlite3_busy_timeout(writer.handle, 20000);
	execute(&writer, "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS t (a BLOB)");
	assert_non_null((writer.checkpointer = checkpointer_new(writer.handle, LOG_PAGES)));
	return writer;
}

static void writer_close(struct writer *writer)
{
	checkpointer_free(writer->checkpointer);
	assert_int_equal(sqlite3_close(writer->handle), SQLITE_OK);
}

static void add_rows(struct writer *writer, int count)
{
	while (count--)
		execute(writer, "INSERT INTO t VALUES (randomblob(5000))");
}

static off_t size_of(const char *path)
{
	struct stat status;

	assert_int_equal(stat(path, &status), 0);
	return status.st_size;
}

static void a_shared_log_stays_short_and_loses_nothing(void **state)
{
	struct writer writers[] = { writer_open(), writer_open() };

	for (int i = 0; i < ROWS; i++)
		add_rows(&writers[i % 3 == 0], 1);
	assert_in_range(size_of("test.db-wal"), 1, 4 * LOG_PAGES * 4096);
	writer_close(&writers[0]);
	writer_close(&writers[1]);
	db_begin(db, DB_READ);
	assert_int_equal(db_scalar(db, "SELECT COUNT(DISTINCT a) FROM t"), ROWS);
	assert_string_equal(db_text(db_row(db, "PRAGMA integrity_check"), 0), "ok");
	assert_int_equal(db_commit(db), 0);
}

static void only_one_process_checkpoints_at_a_time(void **state)
{
	struct writer first = writer_open(), second = writer_open();

	/* One commit that fills the log puts it in charge, and only a second would copy. */
	execute(&first, "INSERT INTO t VALUES (randomblob(200000))");

	off_t size = size_of("test.db");
	add_rows(&second, 4 * LOG_PAGES);
	assert_int_equal(size_of("test.db"), size);
	writer_close(&first);
	add_rows(&second, 4);
	assert_true(size_of("test.db") > size);
	writer_close(&second);
}

/* What 'pufcash-admin' does while the bank runs. */
static void opening_a_shared_database_does_not_checkpoint(void **state)
{
	static const char *const scripts[] = { "CREATE TABLE t (a INTEGER PRIMARY KEY)" };

	assert_int_equal(db_migrate(db, scripts, 1), 0);

	off_t size = size_of("test.db");
	struct db *other = db_open_sqlite("test.db", DB_SHARED);

	assert_non_null(other);
	assert_int_equal(db_migrate(other, scripts, 1), 0);
	db_close(other);
	assert_int_equal(size_of("test.db"), size);
}

/* The limit on a file's size raises a fatal signal in the middle of the write. */
static void a_signal_during_a_write_leaves_only_the_old_file(void **state)
{
	int status;

	run_ok("mkdir folder && echo old >folder/file");

	pid_t writer = fork();
	if (!writer) {
		signal(SIGXFSZ, SIG_DFL);
		setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
		setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4, 4 });
		_exit(file_write("folder/file", SPAN_TEXT("much longer")));
	}
	assert_int_equal(waitpid(writer, &status, 0), writer);
	assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
	assert_string_equal(run_ok("ls -A folder; cat folder/file"), "file\nold\n");
}

#define WITH_DATABASE(test) cmocka_unit_test_setup_teardown(test, open_db, close_db)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_DATABASE(an_error_dooms_its_whole_transaction),
		WITH_DATABASE(a_shared_log_stays_short_and_loses_nothing),
		WITH_DATABASE(only_one_process_checkpoints_at_a_time),
		WITH_DATABASE(opening_a_shared_database_does_not_checkpoint),
		WITH_DATABASE(a_signal_during_a_write_leaves_only_the_old_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
