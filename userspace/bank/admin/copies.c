// SPDX-License-Identifier: MIT
/* Backup, restore and migrate. A backup is a SQLite database, whatever the bank's engine. */
#include <fcntl.h>
#include <libgen.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bank/admin/admin.h"
#include "bank/audit.h"
#include "bank/copier.h"
#include "bank/database.h"
#include "bank/witness.h"
#include "common/amount.h"
#include "common/error.h"
#include "common/file.h"
#include "common/service.h"

#define SEND_AT_ONCE (64 << 20)

struct copy {
	struct arena arena;
	struct bank *from, *to;
	char *scratch; /* a file to remove at the end */
	const char *finding; /* the audit's first */
	struct bank_state state;
};

static struct bank *open_on(const char *database, unsigned int flags)
{
	return bank_open_on(admin_options.directory, admin_options.settings_path, database, flags);
}

static void close_banks(struct copy *copy)
{
	bank_close(copy->from);
	bank_close(copy->to);
	copy->from = copy->to = NULL;
}

static int run_copy(int (*work)(struct copy *copy, const char *argument), const char *argument)
{
	struct copy copy = { 0 };
	int result = work(&copy, argument);

	close_banks(&copy);
	if (copy.scratch)
		unlink(copy.scratch);
	arena_release(&copy.arena);
	return result;
}

/* Returns the open file. Its path is absolute, as a database's name would otherwise not be. */
static int make_scratch(struct copy *copy, const char *folder)
{
	char *absolute = realpath(folder, NULL);
	char *path = absolute ? path_join(&copy->arena, absolute, "pufcash-partial-XXXXXX") : NULL;
	int fd = path ? mkostemp(path, O_CLOEXEC) : -1;

	if (fd < 0)
		error_set("cannot write in %s: %m", folder);
	else
		copy->scratch = path;
	free(absolute);
	return fd;
}

static int fill_target(struct bank *from, void *context)
{
	struct copy *copy = context;
	struct db *to = copy->to->db;

	db_begin(to, DB_WRITE);
	if (db_row(to, "SELECT 1 FROM bank"))
		error_set(
			"the database to fill already holds a bank; set that one aside, or name an empty one");
	else if (!copier_run(&copy->arena, from->db, to) && !db_failed(from->db))
		return db_commit(to);
	db_rollback(to);
	return -1;
}

static int examine(struct bank *bank, void *context)
{
	struct copy *copy = context;
	struct audit audit = { 0 };

	audit_run(&audit, bank);
	if (audit.finding_count)
		copy->finding = arena_text(&copy->arena, "%s: %s", audit.findings[0].check,
					   audit.findings[0].text);
	copy->state = bank->state;
	arena_release(&audit.arena);
	return 0;
}

/* A backup is on hold from the start, so it cannot serve unchecked even if it is copied by hand. */
static int hold_and_examine(struct bank *bank, void *context)
{
	witness_await_all(bank);
	return examine(bank, context);
}

static void report(const struct copy *copy, const char *sentences)
{
	int64_t supply = copy->state.funded - copy->state.paid_out;

	if (admin_options.json) {
		json_object *json = json_object_new_object();

		json_set_flag(json, "balanced", !copy->finding);
		json_set_number(json, "supply", supply);
		json_set_number(json, "changes", copy->state.changes);
		json_print(json);
		return;
	}
	printf("The copy holds %s, and %s.\n%s\n", AMOUNT(supply),
	       copy->finding ? "DOES NOT BALANCE" : "balances", sentences);
}

static int publish(struct copy *copy, const char *path, const char *folder)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC), result = 0;

	/* Closing moves the log into the file and syncs it, but says nothing if the disk is full.
	 */
	close_banks(copy);

	const char *log = arena_text(&copy->arena, "%s-wal", copy->scratch);
	if (!unlink(log))
		result = fail("cannot finish %s; is its disk full?", path);
	else if (fd < 0 || rename(copy->scratch, path) || fsync(fd))
		result = fail("cannot write %s: %m", path);
	if (fd >= 0)
		close(fd);
	return result;
}

static int back_up(struct copy *copy, const char *path)
{
	const char *folder = dirname(arena_text(&copy->arena, "%s", path));

	if (file_exists(path))
		return fail("%s exists already; name a new file", path);
	copy->from = bank_open(admin_options.directory, admin_options.settings_path, 0);

	int fd = copy->from ? make_scratch(copy, folder) : -1;
	if (fd < 0)
		return -1;
	close(fd);
	copy->to = open_on(copy->scratch, 0);
	if (!copy->to || bank_transact(copy->from, DB_READ, fill_target, copy) ||
	    bank_transact(copy->to, DB_WRITE, hold_and_examine, copy) ||
	    publish(copy, path, folder))
		return -1;
	report(copy,
	       "It holds enrolment records, so keep it secret. Restoring it needs " BANK_KEY_FILE
	       ".");
	return copy->finding ?
		       fail("the backup was written, but the bank does not balance (%s); run 'pufcash-admin audit'",
			    copy->finding) :
		       0;
}

static int refuse_while_serving(void)
{
	if (service_holder(admin_options.directory))
		return fail("the bank is running in %s; stop it first", admin_options.directory);
	return 0;
}

static int refuse_unbalanced(const struct copy *copy)
{
	if (copy->finding && !admin_options.force)
		return fail("the bank does not balance (%s); to go on even so, add --force",
			    copy->finding);
	return 0;
}

/* What root makes in the service's directory must still open for the service. */
static int give_to_service(const char *path)
{
	struct stat directory;

	if (!path || geteuid() || stat(admin_options.directory, &directory))
		return 0;
	return lchown(path, directory.st_uid, directory.st_gid) ?
		       fail("cannot change the owner of %s: %m", path) :
		       0;
}

static int open_target(struct copy *copy, const char *database)
{
	copy->to = open_on(database, DB_CREATE);
	if (!copy->to)
		return -1;
	return give_to_service(database_path(&copy->arena, admin_options.directory,
					     database ? database : copy->to->settings.database));
}

/* Opening a database writes to it, and may upgrade its schema; the backup must stay as it is. */
static int stage(struct copy *copy, const char *path)
{
	int in = open(path, O_RDONLY | O_CLOEXEC);

	if (in < 0)
		return fail("cannot read %s: %m", path);

	int out = make_scratch(copy, admin_options.directory);
	ssize_t sent = -1;
	if (out >= 0) {
		while ((sent = sendfile(out, in, NULL, SEND_AT_ONCE)) > 0)
			continue;
		if (sent)
			error_set("cannot copy %s into %s: %m", path, admin_options.directory);
		close(out);
	}
	close(in);
	return sent ? -1 : 0;
}

static int restore(struct copy *copy, const char *path)
{
	if (refuse_while_serving() || open_target(copy, NULL) || stage(copy, path))
		return -1;
	copy->from = open_on(copy->scratch, 0);
	if (!copy->from || bank_transact(copy->from, DB_WRITE, hold_and_examine, copy))
		return fail("%s is not a sound backup of this bank: %s", path, error_text());
	if (refuse_unbalanced(copy) || bank_transact(copy->from, DB_READ, fill_target, copy))
		return -1;
	report(copy,
	       copy->state.hold ?
		       "Start the bank. It stays on hold until every TTP has confirmed that this is its latest state." :
		       "Start the bank. It has no TTP that could tell whether this is its latest state.");
	return 0;
}

/* The old database stays locked, and is retired only once the new one has all of it. */
static int move_out(struct bank *from, void *context)
{
	struct copy *copy = context;

	if (examine(from, copy) || refuse_unbalanced(copy) || fill_target(from, copy) ||
	    bank_transact(copy->to, DB_READ, examine, copy) || refuse_unbalanced(copy))
		return -1;
	from->state.hold = HOLD_MOVED;
	return 0;
}

static int migrate(struct copy *copy, const char *database)
{
	const char *path = admin_settings_path(&copy->arena);

	if (refuse_while_serving())
		return -1;
	copy->from = bank_open(admin_options.directory, admin_options.settings_path, 0);

	const char *settings =
		copy->from ? bank_settings_with_database(&copy->arena, path, database) : NULL;
	if (!settings || open_target(copy, database))
		return -1;
	/* If it is the same database, locking it twice would only wait. */
	db_begin(copy->to->db, DB_READ);

	bool taken = db_row(copy->to->db, "SELECT 1 FROM bank");
	db_rollback(copy->to->db);
	if (taken)
		return fail("that database already holds a bank; name an empty one");
	if (bank_transact(copy->from, DB_WRITE, move_out, copy))
		return -1;
	if (file_write(path, SPAN_TEXT(settings)) || give_to_service(path))
		return fail("the bank has moved, but %s; set its database there yourself",
			    error_text());
	report(copy,
	       "The settings name the new database, and the old one will not open again. Start the bank.");
	return 0;
}

int admin_backup(char **arguments)
{
	return run_copy(back_up, arguments[0]);
}

int admin_restore(char **arguments)
{
	return run_copy(restore, arguments[0]);
}

int admin_migrate(char **arguments)
{
	return run_copy(migrate, arguments[0]);
}
