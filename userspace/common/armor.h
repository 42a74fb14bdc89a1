/* SPDX-License-Identifier: MIT */
#ifndef COMMON_ARMOR_H
#define COMMON_ARMOR_H

/*
 * Bytes as checksummed text that survives mail, chat and retyping: PUFCASH1:KIND:BASE32. It uses
 * only the characters of a QR code's dense mode. Reading ignores case, white space, hyphens,
 * whatever comes before the prefix, and words after the text.
 */

#include "common/memory.h"

#define ARMOR_MAX_TEXT (2 << 20)

/* @kind is in capitals. One line, with no newline. */
char *armor_encode(struct arena *arena, const char *kind, span bytes);
int armor_decode(struct arena *arena, const char *kind, const char *text, span *bytes);
bool armor_has_kind(const char *text, const char *kind);

/* The checksummed BASE32 alone, for codes that people copy by hand. */
char *armor_encode_bare(struct arena *arena, const char *kind, span bytes);
int armor_decode_bare(struct arena *arena, const char *kind, const char *text, span *bytes);

/* A message in a file of mode 0600. @title, if any, is a line for people, above it. */
int armor_save(const char *path, const char *title, const char *kind, const void *message);
void *armor_load(struct arena *arena, const char *path, const char *kind,
		 const ProtobufCMessageDescriptor *type);
/* The two halves of armor_load(). */
const char *armor_read(struct arena *arena, const char *path);
void *armor_unpack(struct arena *arena, const char *text, const char *kind,
		   const ProtobufCMessageDescriptor *type);

#endif
