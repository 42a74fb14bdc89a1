// SPDX-License-Identifier: MIT
#include "common/checkpointer.h"

#include <pthread.h>

#include "common/memory.h"

/* Each takes what was committed during the one before, so the writer is left very little. */
#define ROUNDS 2

struct checkpointer {
	sqlite3 *handle;
	const char *path;
	int pages;
	bool started;
	pthread_t thread;
};

/* A failure loses nothing: the log stays, and the writer tries for itself. */
static void *copy_log(void *context)
{
	const struct checkpointer *checkpointer = context;
	sqlite3 *own;

	if (!sqlite3_open_v2(checkpointer->path, &own, SQLITE_OPEN_READWRITE, NULL))
		for (int round = 0; round < ROUNDS; round++)
			sqlite3_exec(own,
				     "PRAGMA synchronous = FULL; PRAGMA wal_checkpoint(PASSIVE)",
				     NULL, NULL, NULL);
	sqlite3_close(own);
	return NULL;
}

/* The log starts over only when all of it is copied, which takes a pause in the commits. */
static int after_commit(void *context, sqlite3 *handle, const char *name, int pages)
{
	struct checkpointer *checkpointer = context;

	if (pages < checkpointer->pages)
		return SQLITE_OK;
	if (!checkpointer->started) {
		checkpointer->started =
			!pthread_create(&checkpointer->thread, NULL, copy_log, checkpointer);
		if (checkpointer->started)
			return SQLITE_OK;
	} else if (pages >= 2 * checkpointer->pages) {
		pthread_join(checkpointer->thread, NULL);
	} else if (pthread_tryjoin_np(checkpointer->thread, NULL)) {
		return SQLITE_OK;
	}
	checkpointer->started = false;
	sqlite3_wal_checkpoint(handle, name);
	return SQLITE_OK;
}

struct checkpointer *checkpointer_new(sqlite3 *handle, int pages)
{
	struct checkpointer *checkpointer = NEW(struct checkpointer);

	*checkpointer = (struct checkpointer){ handle, sqlite3_db_filename(handle, "main"), pages };
	sqlite3_wal_hook(handle, after_commit, checkpointer);
	return checkpointer;
}

void checkpointer_free(struct checkpointer *checkpointer)
{
	if (!checkpointer)
		return;
	sqlite3_wal_hook(checkpointer->handle, NULL, NULL);
	if (checkpointer->started)
		pthread_join(checkpointer->thread, NULL);
	free(checkpointer);
}
