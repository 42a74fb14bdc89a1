/* SPDX-License-Identifier: MIT */
#ifndef COMMON_CHECKPOINTER_H
#define COMMON_CHECKPOINTER_H

/*
 * Moves a busy SQLite database's log into its main file from another thread. SQLite would do it
 * inside a commit, and keep every client waiting for a tenth of a second.
 */

#include <sqlite3.h>

struct checkpointer;

/* Works whenever a commit on @handle leaves @pages in the log. */
struct checkpointer *checkpointer_new(sqlite3 *handle, int pages);
/* Before the handle is closed. */
void checkpointer_free(struct checkpointer *checkpointer);

#endif
