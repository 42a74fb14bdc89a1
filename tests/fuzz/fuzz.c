// SPDX-License-Identifier: MIT
#include "fuzz/fuzz.h"

#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/error.h"

#pragma weak fuzz_make_seeds
#pragma weak __sanitizer_report_error_summary

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	if (fuzz_make_seeds)
		fuzz_make_seeds();
	return 0;
}

/* tests/fuzz/run names the corpus. */
__attribute__((weak)) void fuzz_seed(span input)
{
	static int count;

	if (!getenv("FUZZ_CORPUS"))
		return;

	char *path = alloc_text("%s/seed-%d", getenv("FUZZ_CORPUS"), count++);
	FILE *file = fopen(path, "we");

	fuzz_require(file && fwrite(input.data, 1, input.len, file) == input.len && !fclose(file));
	free(path);
}

span fuzz_after(struct arena *arena, uint8_t first, span rest)
{
	span whole = arena_span(arena, rest.len + 1);

	whole.data[0] = first;
	memcpy(whole.data + 1, rest.data, rest.len);
	return whole;
}

void fuzz_seed_after(uint8_t first, span rest)
{
	struct arena arena = { 0 };

	fuzz_seed(fuzz_after(&arena, first, rest));
	arena_release(&arena);
}

void fuzz_fail(const char *what, const char *file, int line)
{
	char *text =
		alloc_text("%s:%d: required: %s (last error: %s)", file, line, what, error_text());

	/* The runner closes standard error, but the sanitizer keeps a copy. */
	if (__sanitizer_report_error_summary)
		__sanitizer_report_error_summary(text);
	else
		fprintf(stderr, "%s\n", text);
	abort();
}

char *fuzz_text(struct arena *arena, span bytes)
{
	char *text = arena_alloc(arena, bytes.len + 1, 1);

	return bytes.len ? memcpy(text, bytes.data, bytes.len) : text;
}

const char *fuzz_file(span bytes)
{
	static char path[32];
	static int fd;

	if (!*path) {
		fd = memfd_create("input", MFD_CLOEXEC);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	fuzz_require(!ftruncate(fd, 0));
	fuzz_require(!bytes.len || pwrite(fd, bytes.data, bytes.len, 0) == (ssize_t)bytes.len);
	return path;
}

void fuzz_rewind_options(void)
{
	optind = 0;
	fuzz_require(getopt(1, (char *[]){ "", NULL }, "-") == -1);
}
