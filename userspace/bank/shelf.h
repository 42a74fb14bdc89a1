/* SPDX-License-Identifier: MIT */
#ifndef BANK_SHELF_H
#define BANK_SHELF_H

/* A batch's sorted digests in the database: in one row, or in pages that can be read singly. */

#include "common/db.h"
#include "common/digests.h"

/* Part of the stored format. */
#define SHELF_PAGE_DIGESTS 2048

void shelf_put(struct db *db, uint64_t batch, const struct digest *digests, size_t count,
	       bool paged);
/* False if the database does not hold exactly @count, which may be up to MAX_BATCH_TOKENS. */
bool shelf_get(struct db *db, uint64_t batch, struct digest *digests, int64_t count, bool *paged);
/* For a paged batch. */
bool shelf_has_at(struct db *db, uint64_t batch, uint32_t position, const struct digest *digest);
void shelf_erase(struct db *db, uint64_t batch);

#endif
