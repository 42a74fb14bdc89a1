/* SPDX-License-Identifier: MIT */
#ifndef BANK_TOKEN_STORE_H
#define BANK_TOKEN_STORE_H

/*
 * Unspent n2 tokens. A batch is its sorted digests and a bitmap of those spent. The batches in use
 * are cached, and a large one only as a sketch, unless two of its digests ever began alike. All but
 * the first four calls belong inside a write transaction.
 */

#include "common/db.h"
#include "common/message.h"

struct token_store;

struct token_store *token_store_new(struct db *db, uint64_t cache_bytes);
void token_store_free(struct token_store *store);
/* After a failed transaction. */
void token_store_forget(struct token_store *store);
/* After another process has written: bitmaps are read again before use. */
void token_store_distrust(struct token_store *store);

void token_store_add(struct token_store *store, uint64_t id, span digests);
/* Spends every token of a checked payment, or none. */
bool token_store_spend(struct token_store *store, const Wire__Payment *payment);
/* Rewrites a few idle, mostly spent batches without their spent tokens. Returns how many. */
size_t token_store_compact(struct token_store *store, int idle_ms);
/* Before the commit. */
void token_store_flush(struct token_store *store);

#endif
