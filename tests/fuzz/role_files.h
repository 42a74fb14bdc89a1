/* SPDX-License-Identifier: MIT */
#ifndef FUZZ_ROLE_FILES_H
#define FUZZ_ROLE_FILES_H

/* Parsers that need a role's state directory around them. */

#include "common/span.h"

/* Makes the directories, and gives @seed an example for each parser. */
void role_files_prepare(void (*seed)(void (*parser)(span), span input));

/* As 'pufcash-admin enroll' does. The first byte says how the rest becomes a file. */
void role_files_enroll(span input);
/* The first byte picks the bank's key, a tangle operator's key, or a device's helper data. */
void role_files_key(span input);
void role_files_ttp_settings(span input);

#endif
