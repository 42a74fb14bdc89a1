// SPDX-License-Identifier: MIT
#include "common/armor.h"

#include <ctype.h>

#include "common/crypto.h"
#include "common/error.h"
#include "common/file.h"
#include "common/message.h"

#define FAMILY "PUFCASH"
#define PREFIX FAMILY "1:"
#define CHECKSUM_SIZE 4
/* Each costs a hash of the whole text. Prose meets a character that is no digit long before. */
#define MAX_ENDS 64

/* Crockford's alphabet, which leaves out the letters that pass for digits. */
static const char alphabet[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

static void checksum(uint8_t *out, const char *kind, span bytes)
{
	HASH(SPAN_AT(out, CHECKSUM_SIZE), "armor", SPAN_TEXT(kind), bytes);
}

char *armor_encode_bare(struct arena *arena, const char *kind, span bytes)
{
	size_t size = bytes.len + CHECKSUM_SIZE, length = (size * 8 + 4) / 5;
	uint8_t *body = arena_alloc(arena, size + 1, 1);
	char *text = arena_alloc(arena, length + 1, 1);

	if (bytes.len)
		memcpy(body, bytes.data, bytes.len);
	checksum(body + bytes.len, kind, bytes);
	for (size_t i = 0; i < length; i++) {
		const uint8_t *pair = body + i * 5 / 8;

		text[i] = alphabet[(pair[0] << 8 | pair[1]) >> (11 - i * 5 % 8) & 31];
	}
	return text;
}

char *armor_encode(struct arena *arena, const char *kind, span bytes)
{
	return arena_text(arena, PREFIX "%s:%s", kind, armor_encode_bare(arena, kind, bytes));
}

/* What wrapping, quoting and pasting add. */
static bool is_filler(unsigned char c)
{
	return c && (!isgraph(c) || c >= 0x80 || c == '-' || c == '>');
}

/* Drops the filler, and folds case. */
static char *squeeze(struct arena *arena, const char *text)
{
	char *squeezed = arena_alloc(arena, strlen(text) + 1, 1), *end = squeezed;

	for (; *text; text++)
		if (!is_filler(*text))
			*end++ = toupper(*text);
	return squeezed;
}

/* What follows the first @count characters that squeeze() keeps. */
static const char *skip_squeezed(const char *text, size_t count)
{
	while (count)
		count -= !is_filler(*text++);
	return text;
}

static int digit_value(char c)
{
	const char *found = strchr(alphabet, c == 'O' ? '0' : c == 'I' || c == 'L' ? '1' : c);

	return c && found ? found - alphabet : -1;
}

static bool ends_in_checksum(const char *kind, span body)
{
	uint8_t expected[CHECKSUM_SIZE];

	checksum(expected, kind, SPAN_AT(body.data, body.len - CHECKSUM_SIZE));
	return !memcmp(expected, body.data + body.len - CHECKSUM_SIZE, CHECKSUM_SIZE);
}

/* Words after the text read as more digits, so the checksum decides at which gap it ends. */
int armor_decode_bare(struct arena *arena, const char *kind, const char *text, span *bytes)
{
	uint8_t *body = arena_alloc(arena, strlen(text), 1);
	size_t size = 0, ends[MAX_ENDS], count = 0;
	unsigned int held = 0, held_bits = 0;

	for (bool in_word = false;; text++) {
		int value = digit_value(toupper((unsigned char)*text));

		if (value < 0 && in_word && size >= CHECKSUM_SIZE && !held && held_bits < 5)
			ends[count++ % MAX_ENDS] = size;
		in_word = value >= 0;
		if (!in_word && !is_filler(*text))
			break;
		if (!in_word)
			continue;
		held = held << 5 | value;
		held_bits += 5;
		if (held_bits >= 8) {
			held_bits -= 8;
			body[size++] = held >> held_bits;
			held &= (1U << held_bits) - 1;
		}
	}
	for (size_t back = 1; back <= count && back <= MAX_ENDS; back++) {
		size = ends[(count - back) % MAX_ENDS];
		if (ends_in_checksum(kind, SPAN_AT(body, size))) {
			*bytes = SPAN_AT(body, size - CHECKSUM_SIZE);
			return 0;
		}
	}
	return fail(
		"the checksum is wrong: the text has a typo, is incomplete, or runs into what follows it; copy it again");
}

/* Returns what follows the prefix and the kind. */
static const char *find_digits(struct arena *arena, const char *text, const char *kind)
{
	const char *squeezed = squeeze(arena, text);
	const char *wanted = arena_text(arena, PREFIX "%s:", kind);
	const char *found = strstr(squeezed, wanted);

	if (found) {
		if (strstr(found + 1, wanted))
			return fail_null("there is more than one %s here; give one at a time",
					 kind);
		return skip_squeezed(text, found - squeezed + strlen(wanted));
	}
	if ((found = strstr(squeezed, PREFIX))) {
		found += strlen(PREFIX);
		return fail_null("expected %s text, but this is %.*s text", kind,
				 (int)strnlen(found, strcspn(found, ":") % 20), found);
	}
	if ((found = strstr(squeezed, FAMILY)) && isdigit(found[strlen(FAMILY)]))
		return fail_null("this text has a newer format; upgrade PUF-Cash to read it");
	return fail_null("expected text that starts with %s", wanted);
}

int armor_decode(struct arena *arena, const char *kind, const char *text, span *bytes)
{
	if (strnlen(text, ARMOR_MAX_TEXT + 1) > ARMOR_MAX_TEXT)
		return fail("the text is longer than the limit of %d bytes", ARMOR_MAX_TEXT);

	const char *digits = find_digits(arena, text, kind);
	return digits ? armor_decode_bare(arena, kind, digits, bytes) : -1;
}

bool armor_has_kind(const char *text, const char *kind)
{
	struct arena arena = { 0 };
	bool found = find_digits(&arena, text, kind);

	arena_release(&arena);
	return found;
}

int armor_save(const char *path, const char *title, const char *kind, const void *message)
{
	struct arena arena = { 0 };
	const char *text = arena_text(&arena, "%s%s%s\n", title ? title : "", title ? "\n" : "",
				      armor_encode(&arena, kind, message_pack(&arena, message)));
	int result = file_write(path, SPAN_TEXT(text));

	arena_release(&arena);
	return result;
}

const char *armor_read(struct arena *arena, const char *path)
{
	return file_read_text(arena, path, ARMOR_MAX_TEXT);
}

void *armor_unpack(struct arena *arena, const char *text, const char *kind,
		   const ProtobufCMessageDescriptor *type)
{
	span bytes;

	return armor_decode(arena, kind, text, &bytes) ? NULL : message_unpack(arena, type, bytes);
}

void *armor_load(struct arena *arena, const char *path, const char *kind,
		 const ProtobufCMessageDescriptor *type)
{
	const char *text = armor_read(arena, path);
	void *message = text ? armor_unpack(arena, text, kind, type) : NULL;

	return text && !message ? fail_null("%s: %s", path, error_text()) : message;
}
