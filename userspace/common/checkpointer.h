/* SPDX-License-Identifier: MIT */
#ifndef COMMON_CHECKPOINTER_H
#define COMMON_CHECKPOINTER_H

/*
 * Moves the log of an SQLite database that several processes share into its main file. SQLite would
 * do it inside a commit, and keep every client waiting for a tenth of a second.
 *
 * Before SQLite 3.51.3, a checkpoint that starts just as another connection begins the log again
 * can lose commits (the "WAL-reset bug"). A log begins again only when all of it has been copied.
 * So one process does all the checkpoints, and starts each after a commit that followed the last.
 */

#include <sqlite3.h>

struct checkpointer;

/* Syncs the log, and from then on empties it when it reaches @pages. NULL with errno set. */
struct checkpointer *checkpointer_new(sqlite3 *handle, int pages);
/* Before the handle is closed. */
void checkpointer_free(struct checkpointer *checkpointer);

#endif
