// SPDX-License-Identifier: MIT
#include "common/checkpointer.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/memory.h"

/* Each round takes what was committed during the one before, so the writer is left very little. */
#define BACKGROUND_ROUNDS 2

struct checkpointer {
	sqlite3 *handle;
	const char *path;
	int pages;
	int log; /* SQLite puts no lock on this file, so ours disturbs none */
	enum {
		NOT_IN_CHARGE,
		IDLE,
		COPYING
	} state;
	int rounds;
	pthread_t thread;
};

/* A failure loses nothing: the log stays, and the writer tries for itself. */
static void *copy_log(void *context)
{
	const struct checkpointer *checkpointer = context;
	sqlite3_file *file;
	sqlite3 *own;

	/* SQLite leaves the sync to whichever checkpoint reaches the end of the log. */
	if (!sqlite3_open_v2(checkpointer->path, &own, SQLITE_OPEN_READWRITE, NULL) &&
	    !sqlite3_exec(own, "PRAGMA synchronous = FULL; PRAGMA wal_checkpoint(PASSIVE)", NULL,
			  NULL, NULL) &&
	    !sqlite3_file_control(own, "main", SQLITE_FCNTL_FILE_POINTER, &file))
		file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
	sqlite3_close(own);
	return NULL;
}

static void start_round(struct checkpointer *checkpointer)
{
	if (checkpointer->rounds++ < BACKGROUND_ROUNDS &&
	    !pthread_create(&checkpointer->thread, NULL, copy_log, checkpointer)) {
		checkpointer->state = COPYING;
		return;
	}
	sqlite3_wal_checkpoint(checkpointer->handle, "main");
	checkpointer->rounds = 0;
}

/* A writer that outruns the disk has to wait for it. */
static bool round_is_over(struct checkpointer *checkpointer, int pages)
{
	return pages >= 2 * checkpointer->pages ? !pthread_join(checkpointer->thread, NULL) :
						  !pthread_tryjoin_np(checkpointer->thread, NULL);
}

/* Just one step for each commit. */
static int after_commit(void *context, sqlite3 *handle, const char *name, int pages)
{
	struct checkpointer *checkpointer = context;

	if (checkpointer->state == COPYING) {
		if (round_is_over(checkpointer, pages))
			checkpointer->state = IDLE;
	} else if (pages < checkpointer->pages) {
		checkpointer->rounds = 0;
	} else if (checkpointer->state == IDLE) {
		start_round(checkpointer);
	} else if (!flock(checkpointer->log, LOCK_EX | LOCK_NB)) {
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
