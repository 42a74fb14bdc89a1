// SPDX-License-Identifier: MIT
#include "common/frames.h"

#include <sys/param.h>

#include "common/error.h"

#define HEADER_SIZE 4

void frames_release(struct frames *frames)
{
	free_wiped(frames->bytes, frames->end);
	WIPE(*frames);
}

void frames_seal(struct frames *frames, span secret, span binding, const char *direction)
{
	DERIVE(SPAN(frames->key), secret, "channel key", binding, SPAN_TEXT(direction));
	frames->sealed = true;
}

static void next_nonce(struct frames *frames, uint8_t *nonce)
{
	uint64_t count = htole64(frames->count++);

	memset(nonce, 0, NONCE_SIZE);
	memcpy(nonce, &count, sizeof(count));
}

span frames_room(struct frames *frames, size_t size)
{
	if (frames->capacity - frames->end < size) {
		span queued = frames_queued(frames);
		size_t capacity = MAX(queued.len * 2, frames->awaited) + size;
		uint8_t *bytes = alloc_resize(NULL, capacity, 1);

		if (queued.len)
			memcpy(bytes, queued.data, queued.len);
		free_wiped(frames->bytes, frames->end);
		frames->bytes = bytes;
		frames->capacity = capacity;
		frames->start = 0;
		frames->end = queued.len;
	}
	return SPAN_AT(frames->bytes + frames->end, frames->capacity - frames->end);
}

void frames_trim(struct frames *frames)
{
	if (frames->start != frames->end)
		return;
	free_wiped(frames->bytes, frames->end);
	frames->bytes = NULL;
	frames->start = frames->end = frames->capacity = 0;
}

void frames_push(struct frames *frames, span frame)
{
	size_t size = frame.len + (frames->sealed ? TAG_SIZE : 0);
	uint8_t *header = frames_room(frames, HEADER_SIZE + size).data, nonce[NONCE_SIZE];
	uint8_t *body = header + HEADER_SIZE;
	uint32_t length = htobe32(size);

	memcpy(header, &length, HEADER_SIZE);
	if (frames->sealed) {
		next_nonce(frames, nonce);
		aead_encrypt_with(frames->aead, frames->key, nonce, frame, body, body + frame.len);
	} else if (frame.len) {
		memcpy(body, frame.data, frame.len);
	}
	frames->end += HEADER_SIZE + size;
}

int frames_pop(struct frames *frames, size_t limit, span *frame)
{
	size_t overhead = frames->sealed ? TAG_SIZE : 0;
	span queued = frames_queued(frames);
	uint8_t nonce[NONCE_SIZE];
	uint32_t size;

	if (queued.len < HEADER_SIZE)
		return 0;
	memcpy(&size, queued.data, HEADER_SIZE);
	size = be32toh(size);
	if (size > limit + overhead)
		return fail("the message is larger than the limit of %zu bytes", limit);
	if (size < overhead)
		return fail("the message is not sealed");
	if (queued.len - HEADER_SIZE < size) {
		frames->awaited = HEADER_SIZE + size;
		return 0;
	}
	frames->awaited = 0;
	frames->start += HEADER_SIZE + size;
	*frame = SPAN_AT(queued.data + HEADER_SIZE, size - overhead);
	if (!frames->sealed)
		return 1;
	next_nonce(frames, nonce);
	if (!aead_decrypt_with(frames->aead, frames->key, nonce, *frame, frame->data + frame->len))
		return fail("the message has a broken seal");
	return 1;
}
