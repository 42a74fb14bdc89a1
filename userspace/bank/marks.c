// SPDX-License-Identifier: MIT
#include "bank/marks.h"

#include <inttypes.h>
#include <sys/param.h>

#include "common/protocol.h"

/* A settling takes this part of the notes, and this many more. */
#define SETTLED_PART 8
#define SETTLED_AT_LEAST 64

static void apply_note(span note, span spent)
{
	for (size_t at = 0; at + MARKS_POSITION_SIZE <= note.len; at += MARKS_POSITION_SIZE) {
		uint32_t position =
			note.data[at] | note.data[at + 1] << 8 | note.data[at + 2] << 16;

		if (position / 8 < spent.len)
			spent.data[position / 8] |= 1U << position % 8;
	}
}

static void apply_chain(struct db *db, int64_t last, span spent)
{
	struct db_rows *notes = db_query(
		db,
		"WITH RECURSIVE chain AS (SELECT id, previous, positions FROM spend_notes WHERE id = ?1"
		" UNION ALL SELECT n.id, n.previous, n.positions FROM chain c"
		" JOIN spend_notes n ON n.id = c.previous AND n.id < c.id) SELECT positions FROM chain",
		DB_INT(last));

	while (db_next(notes))
		apply_note(db_blob(notes, 0), spent);
}

bool marks_read(struct db *db, struct arena *arena, uint64_t batch, struct marks *marks)
{
	struct db_rows *row = db_row(
		db,
		"SELECT stored, COALESCE(c.remaining, u.remaining), spent, COALESCE(last_note, 0)"
		" FROM unspent u LEFT JOIN spend_chains c USING (batch) WHERE u.batch = ?1",
		DB_INT(batch));

	if (!row)
		return false;
	*marks = (struct marks){ db_int(row, 0), db_int(row, 1),
				 arena_copy(arena, db_blob(row, 2)) };
	if (db_int(row, 3))
		apply_chain(db, db_int(row, 3), marks->spent);
	return true;
}

int64_t marks_count_unspent(const struct marks *marks)
{
	int64_t unspent = marks->stored;

	for (size_t at = 0; at < marks->spent.len; at += sizeof(uint64_t)) {
		uint64_t word = 0;

		memcpy(&word, marks->spent.data + at, MIN(marks->spent.len - at, sizeof(word)));
		unspent -= __builtin_popcountll(word);
	}
	return unspent;
}

bool marks_are_sound(const struct marks *marks)
{
	return marks->stored > 0 && marks->stored <= MAX_BATCH_TOKENS &&
	       marks->spent.len == marks_size(marks->stored) &&
	       marks_count_unspent(marks) == marks->remaining;
}

bool marks_load(struct db *db, struct arena *arena, uint64_t batch, struct marks *marks)
{
	if (!marks_read(db, arena, batch, marks))
		return false;
	if (!marks_are_sound(marks))
		db_fail(db, "the spent marks of batch %" PRIu64 " are damaged", batch);
	return !db_failed(db);
}

void marks_create(struct db *db, uint64_t batch, const struct marks *marks)
{
	db_run(db, "INSERT INTO unspent VALUES (?1, ?2, ?3, ?4)", DB_INT(batch),
	       DB_INT(marks->stored), DB_INT(marks->remaining), DB_BLOB(marks->spent));
}

/* The notes themselves go when their turn comes. */
static void drop_chain(struct db *db, uint64_t batch)
{
	db_run(db, "DELETE FROM spend_chains WHERE batch = ?1", DB_INT(batch));
}

void marks_write(struct db *db, uint64_t batch, const struct marks *marks)
{
	db_run(db, "UPDATE unspent SET remaining = ?1, spent = ?2 WHERE batch = ?3",
	       DB_INT(marks->remaining), DB_BLOB(marks->spent), DB_INT(batch));
	drop_chain(db, batch);
}

void marks_erase(struct db *db, uint64_t batch)
{
	db_run(db, "DELETE FROM unspent WHERE batch = ?1", DB_INT(batch));
	drop_chain(db, batch);
}

void marks_extend_note(span *note, const uint32_t *positions, size_t count)
{
	uint8_t *end = note->data + note->len;

	for (size_t i = 0; i < count; i++)
		for (int byte = 0; byte < MARKS_POSITION_SIZE; byte++)
			*end++ = positions[i] >> 8 * byte;
	note->len = end - note->data;
}

void marks_add_note(struct db *db, uint64_t batch, span note, int64_t remaining)
{
	int64_t id = db_scalar(db, "SELECT COALESCE(MAX(id), 0) + 1 FROM spend_notes");

	db_run(db,
	       "INSERT INTO spend_notes VALUES"
	       " (?1, COALESCE((SELECT last_note FROM spend_chains WHERE batch = ?2), 0), ?3)",
	       DB_INT(id), DB_INT(batch), DB_BLOB(note));
	db_run(db,
	       "INSERT INTO spend_chains VALUES (?1, ?2, ?2, ?3)"
	       " ON CONFLICT (batch) DO UPDATE SET last_note = ?2, remaining = ?3",
	       DB_INT(batch), DB_INT(id), DB_INT(remaining));
}

static void settle_batch(struct db *db, uint64_t batch)
{
	struct arena arena = { 0 };
	struct marks marks;

	if (marks_load(db, &arena, batch, &marks))
		marks_write(db, batch, &marks);
	arena_release(&arena);
}

void marks_settle(struct db *db)
{
	int64_t oldest = db_scalar(db, "SELECT COALESCE(MIN(id), 0) FROM spend_notes");

	if (!oldest)
		return;

	int64_t newest = db_scalar(db, "SELECT MAX(id) FROM spend_notes");
	int64_t end = oldest + (newest - oldest) / SETTLED_PART + SETTLED_AT_LEAST, batch = -1;

	for (struct db_rows *row;
	     (row = db_row(
		      db,
		      "SELECT batch FROM spend_chains WHERE batch > ?1 AND first_note < ?2 ORDER BY batch LIMIT 1",
		      DB_INT(batch), DB_INT(end)));)
		settle_batch(db, batch = db_int(row, 0));
	db_run(db, "DELETE FROM spend_notes WHERE id < ?1", DB_INT(end));
}
