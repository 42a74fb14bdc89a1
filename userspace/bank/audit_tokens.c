// SPDX-License-Identifier: MIT
/* The anonymous side: each TTP's chain of batches, and the tokens that are left of them. */
#include <inttypes.h>

#include "bank/audit.h"
#include "bank/marks.h"
#include "bank/nullifiers.h"
#include "bank/roster.h"
#include "bank/shelf.h"
#include "bank/witness.h"
#include "common/batch.h"
#include "common/digests.h"

#define BATCH_NAME "batch %" PRIu64 " of TTP %" PRIu64
#define BATCH_OF(id)                                                 \
	(uint64_t)(id) & ((UINT64_C(1) << BATCH_SEQUENCE_BITS) - 1), \
		(uint64_t)(id) >> BATCH_SEQUENCE_BITS

static void check_chain(struct audit *audit, struct bank *bank, const Wire__Ttp *ttp)
{
	struct db_rows *rows = db_query(
		bank->db,
		"SELECT id, header, tokens, gap FROM batches WHERE id > ?1 AND id < ?2 ORDER BY id",
		DB_INT(batch_id(ttp->id, 0)), DB_INT(batch_id(ttp->id + 1, 0)));
	struct arena arenas[2] = { 0 };
	const Wire__BatchHeader *head = NULL;

	for (size_t i = 0; db_next(rows); i++) {
		arena_release(&arenas[i % 2]);

		const Wire__BatchHeader *header =
			MESSAGE_UNPACK(&arenas[i % 2], wire__batch_header, db_blob(rows, 1));
		bool gap = db_int(rows, 3);

		audit->converted += db_int(rows, 2);
		if (!header || !batch_header_is_signed(header, ttp->key))
			audit_find(audit, "signature", BATCH_NAME " is not signed by it",
				   BATCH_OF(db_int(rows, 0)));
		else if (!gap && !batch_header_follows(header, head))
			audit_find(audit, "chain", BATCH_NAME " does not follow the one before",
				   BATCH_OF(db_int(rows, 0)));
		else if ((int64_t)(gap ? 0 : header->total - (head ? head->total : 0)) !=
			 db_int(rows, 2))
			audit_find(audit, "batch",
				   BATCH_NAME " has another size than its header says",
				   BATCH_OF(db_int(rows, 0)));
		head = header;
	}
	if (!batch_header_equal(head, witness_head(bank, &arenas[0], ttp->id)))
		audit_find(audit, "chain", "the last batch of TTP %u is missing", ttp->id);
	arena_release(&arenas[0]);
	arena_release(&arenas[1]);
}

/* Until a batch is compacted, its TTP's signature still covers every digest. */
static bool matches_header(struct bank *bank, int64_t id, span digests)
{
	struct db_rows *row =
		db_row(bank->db, "SELECT header, tokens FROM batches WHERE id = ?1", DB_INT(id));
	struct arena arena = { 0 };
	const Wire__BatchHeader *header =
		row ? MESSAGE_UNPACK(&arena, wire__batch_header, db_blob(row, 0)) : NULL;
	Wire__Batch *batch = nullifiers_load_batch(bank->db, &arena, id);
	bool matches = header && batch;

	if (matches) {
		int64_t plain = db_int(row, 1), stored = digests.len / sizeof(struct digest);
		uint8_t content[HASH_SIZE];

		for (size_t i = 0; i < batch->n_locked; i++)
			plain -= batch->locked[i]->size;
		batch->digests = digests;
		batch_content_hash(content, batch);
		matches = stored * 2 <= plain || span_equal(header->content, SPAN(content));
	}
	arena_release(&arena);
	return matches;
}

static void check_batch(struct audit *audit, struct bank *bank, int64_t id,
			const struct marks *marks, struct digest *digests)
{
	bool paged;

	audit->unspent += marks_count_unspent(marks);
	if (!marks_are_sound(marks))
		audit_find(audit, "bitmap",
			   "the spent marks of " BATCH_NAME " disagree with its count",
			   BATCH_OF(id));
	if (!shelf_get(bank->db, id, digests, marks->stored, &paged) ||
	    !digests_ascend(digests, marks->stored) ||
	    !matches_header(bank, id, SPAN_AT(digests, marks->stored * sizeof(*digests))))
		audit_find(audit, "digests", "the tokens of " BATCH_NAME " are damaged",
			   BATCH_OF(id));
}

static void check_unspent(struct audit *audit, struct bank *bank)
{
	struct db_rows *rows = db_query(bank->db, "SELECT batch FROM unspent");
	struct digest *digests = alloc_resize(NULL, MAX_BATCH_TOKENS, sizeof(*digests));

	while (db_next(rows)) {
		struct arena arena = { 0 };
		struct marks marks;

		if (marks_read(bank->db, &arena, db_int(rows, 0), &marks))
			check_batch(audit, bank, db_int(rows, 0), &marks, digests);
		arena_release(&arena);
	}
	free(digests);
}

static void check_lots(struct audit *audit, struct bank *bank)
{
	struct db *db = bank->db;
	int64_t lots = db_scalar(db, "SELECT CAST(COALESCE(SUM(lots), 0) AS INTEGER) FROM batches");
	int64_t nullifiers = nullifiers_count(bank->nullifiers);

	if (lots != nullifiers)
		audit_find(audit, "nullifiers",
			   "%" PRId64 " lots were converted, but there are %" PRId64 " nullifiers",
			   lots, nullifiers);

	struct db_rows *rows = db_query(
		db,
		"SELECT id FROM batches WHERE gap = 0 AND NOT EXISTS (SELECT 1 FROM envelopes WHERE batch = id)");
	while (db_next(rows))
		audit_find(audit, "envelopes", "the envelopes of " BATCH_NAME " are missing",
			   BATCH_OF(db_int(rows, 0)));
}

void audit_tokens(struct audit *audit, struct bank *bank)
{
	const Wire__Directory *directory = &roster_get(bank)->directory;

	for (size_t i = 0; i < directory->n_ttps; i++)
		check_chain(audit, bank, directory->ttps[i]);
	check_lots(audit, bank);
	check_unspent(audit, bank);
	audit->unspent +=
		db_scalar(bank->db,
			  "SELECT CAST(COALESCE(SUM(size), 0) AS INTEGER) FROM locked_lots") -
		db_scalar(
			bank->db,
			"SELECT CAST(COALESCE(SUM(high - low), 0) AS INTEGER) FROM locked_spends");
	audit_compare(audit, "unspent", "converted less redeemed",
		      audit->converted - audit->redeemed, audit->unspent);
}
