/* SPDX-License-Identifier: MIT */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

/* What every fuzz target shares. A target is one file, tests/SUITE/fuzz/NAME.c. */

#include "common/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* Optional. It runs once, before any input, and calls fuzz_seed() for each example. */
void fuzz_make_seeds(void);
void fuzz_seed(span input);
/* For inputs whose first byte says what the rest is. The first lasts as long as @arena. */
span fuzz_after(struct arena *arena, uint8_t first, span rest);
void fuzz_seed_after(uint8_t first, span rest);

#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
void fuzz_fail(const char *what, const char *file, int line) __attribute__((noreturn));

/* The bytes with a NUL after them. */
char *fuzz_text(struct arena *arena, span bytes);
/* The path of a file that holds the bytes until the next call. */
const char *fuzz_file(span bytes);

/* getopt() keeps its place, so call this before each cli_run(). */
void fuzz_rewind_options(void);

/* libFuzzer's interface, which replay.c stands in for. Targets leave the first to fuzz.c. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
				 size_t second_size, uint8_t *out, size_t most, unsigned int seed);

#endif
