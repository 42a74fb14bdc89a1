// SPDX-License-Identifier: MIT
#include "common/checkpointer.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/memory.h"

struct checkpointer {
	sqlite3 *handle;
	const char *path;
	int pages;
	int log; /* SQLite puts no lock on this file, so ours disturbs none */
	enum {
		NOT_IN_CHARGE,
		IDLE,
		COPYING,
		COPIED
	} state;
	pthread_t thread;
};

/* A failure loses nothing: the log stays, and the writer tries for itself. */
static void *copy_log(void *context)
{
	const struct checkpointer *checkpointer = context;
	sqlite3 *own;

	if (!sqlite3_open_v2(checkpointer->path, &own, SQLITE_OPEN_READWRITE, NULL))
		sqlite3_exec(own, "PRAGMA synchronous = FULL; PRAGMA wal_checkpoint(PASSIVE)", NULL,
			     NULL, NULL);
	sqlite3_close(own);
	return NULL;
}

static void start_copying(struct checkpointer *checkpointer)
{
	bool started = !pthread_create(&checkpointer->thread, NULL, copy_log, checkpointer);

	checkpointer->state = started ? COPYING : COPIED;
}

/* A writer that outruns the disk has to wait for it. */
static void check_on_copying(struct checkpointer *checkpointer, int pages)
{
	if (pages >= 2 * checkpointer->pages ? !pthread_join(checkpointer->thread, NULL) :
					       !pthread_tryjoin_np(checkpointer->thread, NULL))
		checkpointer->state = COPIED;
}

/* One step for each commit. The writer itself copies what it has added meanwhile. */
static int after_commit(void *context, sqlite3 *handle, const char *name, int pages)
{
	struct checkpointer *checkpointer = context;
	bool due = pages >= checkpointer->pages;

	switch (checkpointer->state) {
	case NOT_IN_CHARGE:
		if (due && !flock(checkpointer->log, LOCK_EX | LOCK_NB))
			checkpointer->state = IDLE;
		break;
	case IDLE:
		if (due)
			start_copying(checkpointer);
		break;
	case COPYING:
		check_on_copying(checkpointer, pages);
		break;
	case COPIED:
		if (due)
			sqlite3_wal_checkpoint(handle, name);
		checkpointer->state = IDLE;
	}
	return SQLITE_OK;
}

struct checkpointer *checkpointer_new(sqlite3 *handle, int pages)
{
	const char *path = sqlite3_db_filename(handle, "main");
	int log = open(sqlite3_filename_wal(path), O_RDONLY | O_CLOEXEC);

	if (log < 0)
		return NULL;
	if (fdatasync(log)) {
		close(log);
		return NULL;
	}

	struct checkpointer *checkpointer = NEW(struct checkpointer);
	*checkpointer = (struct checkpointer){ handle, path, pages, log };
	sqlite3_wal_hook(handle, after_commit, checkpointer);
	return checkpointer;
}

void checkpointer_free(struct checkpointer *checkpointer)
{
	if (!checkpointer)
		return;
	sqlite3_wal_hook(checkpointer->handle, NULL, NULL);
	if (checkpointer->state == COPYING)
		pthread_join(checkpointer->thread, NULL);
	close(checkpointer->log);
	free(checkpointer);
}
