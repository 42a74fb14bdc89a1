// SPDX-License-Identifier: MIT
#include "bank/shelf.h"

#include <inttypes.h>
#include <sys/param.h>

#include "common/protocol.h"

/* Part of the stored format. */
#define PAGE_ID_BITS 8

_Static_assert(MAX_BATCH_TOKENS <= SHELF_PAGE_DIGESTS << PAGE_ID_BITS, "page ids would overlap");

static int64_t page_id(uint64_t batch, size_t position)
{
	return batch << PAGE_ID_BITS | position / SHELF_PAGE_DIGESTS;
}

static span page_of(const struct digest *digests, size_t count, size_t first)
{
	return SPAN_AT(digests + first, MIN(count - first, SHELF_PAGE_DIGESTS) * sizeof(*digests));
}

static span read_page(struct db *db, uint64_t batch, size_t position)
{
	struct db_rows *row = db_row(db, "SELECT digests FROM digest_pages WHERE id = ?1",
				     DB_INT(page_id(batch, position)));

	return row ? db_blob(row, 0) : NO_SPAN;
}

static bool fill(span room, span stored)
{
	if (!stored.data || stored.len != room.len)
		return false;
	memcpy(room.data, stored.data, room.len);
	return true;
}

void shelf_put(struct db *db, uint64_t batch, const struct digest *digests, size_t count,
	       bool paged)
{
	if (!paged)
		db_run(db, "INSERT INTO digests VALUES (?1, ?2)", DB_INT(batch),
		       DB_BLOB(SPAN_AT(digests, count * sizeof(*digests))));
	for (size_t first = 0; paged && first < count; first += SHELF_PAGE_DIGESTS)
		db_run(db, "INSERT INTO digest_pages VALUES (?1, ?2)",
		       DB_INT(page_id(batch, first)), DB_BLOB(page_of(digests, count, first)));
}

bool shelf_get(struct db *db, uint64_t batch, struct digest *digests, int64_t count, bool *paged)
{
	if (count < 1 || count > MAX_BATCH_TOKENS)
		return false;

	struct db_rows *whole =
		db_row(db, "SELECT digests FROM digests WHERE batch = ?1", DB_INT(batch));
	*paged = !whole;
	if (whole)
		return fill(SPAN_AT(digests, count * sizeof(*digests)), db_blob(whole, 0));
	for (int64_t first = 0; first < count; first += SHELF_PAGE_DIGESTS)
		if (!fill(page_of(digests, count, first), read_page(db, batch, first)))
			return false;
	return true;
}

bool shelf_has_at(struct db *db, uint64_t batch, uint32_t position, const struct digest *digest)
{
	span page = read_page(db, batch, position);
	size_t at = position % SHELF_PAGE_DIGESTS * sizeof(*digest);

	if (page.data && at + sizeof(*digest) <= page.len)
		return !memcmp(page.data + at, digest, sizeof(*digest));
	db_fail(db, "the digests of batch %" PRIu64 " are damaged", batch);
	return false;
}

void shelf_erase(struct db *db, uint64_t batch)
{
	db_run(db, "DELETE FROM digests WHERE batch = ?1", DB_INT(batch));
	db_run(db, "DELETE FROM digest_pages WHERE id >= ?1 AND id < ?2", DB_INT(page_id(batch, 0)),
	       DB_INT(page_id(batch + 1, 0)));
}
