/* SPDX-License-Identifier: MIT */
#ifndef BANK_MARKS_H
#define BANK_MARKS_H

/*
 * Which tokens of a batch are spent: a bitmap, and a chain of notes of later spends. Rewriting the
 * bitmap costs a page for each batch, whereas the notes of many batches share one.
 */

#include "common/db.h"
#include "common/memory.h"

/* Little-endian, and part of the stored format. */
#define MARKS_POSITION_SIZE 3

struct marks {
	int64_t stored, remaining;
	span spent;
};

static inline size_t marks_size(size_t tokens)
{
	return (tokens + 7) / 8;
}

/* False if the batch has no tokens. */
bool marks_read(struct db *db, struct arena *arena, uint64_t batch, struct marks *marks);
int64_t marks_count_unspent(const struct marks *marks);
/* Whether the bitmap agrees with both counts. */
bool marks_are_sound(const struct marks *marks);
/* As marks_read(), but unsound marks fail the transaction. */
bool marks_load(struct db *db, struct arena *arena, uint64_t batch, struct marks *marks);

void marks_create(struct db *db, uint64_t batch, const struct marks *marks);
void marks_write(struct db *db, uint64_t batch, const struct marks *marks);
void marks_erase(struct db *db, uint64_t batch);

/* Adds MARKS_POSITION_SIZE bytes for each to the end of @note. */
void marks_extend_note(span *note, const uint32_t *positions, size_t count);
void marks_add_note(struct db *db, uint64_t batch, span note, int64_t remaining);
/* Moves the oldest notes into their bitmaps. Called each second, it keeps each a few seconds. */
void marks_settle(struct db *db);

#endif
