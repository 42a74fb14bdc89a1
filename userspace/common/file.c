// SPDX-License-Identifier: MIT
#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.h"

int file_read(struct arena *arena, const char *path, size_t limit, span *contents)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	span buffer = arena_span(arena, 4096);
	size_t size = 0;
	ssize_t got = 0;

	if (fd < 0)
		return fail("cannot read %s: %m", path);
	while (size <= limit && (got = read(fd, buffer.data + size, buffer.len - size)) > 0) {
		size += got;
		if (size == buffer.len) {
			span larger = arena_span(arena, size * 2);

			memcpy(larger.data, buffer.data, size);
			buffer = larger;
		}
	}
	if (got < 0)
		error_set("cannot read %s: %m", path);
	close(fd);
	if (size > limit)
		return fail("%s is larger than the limit of %zu bytes", path, limit);
	*contents = SPAN_AT(buffer.data, size);
	return got < 0 ? -1 : 0;
}

const char *file_read_text(struct arena *arena, const char *path, size_t limit)
{
	span contents;

	if (file_read(arena, path, limit, &contents))
		return NULL;
	if (memchr(contents.data, 0, contents.len))
		return fail_null("%s is binary or UTF-16; save it as plain UTF-8 text", path);
	return (char *)contents.data;
}

static int write_all(int fd, span contents)
{
	for (size_t done = 0; done < contents.len;) {
		ssize_t written = write(fd, contents.data + done, contents.len - done);

		if (written < 0)
			return -1;
		done += written;
	}
	return 0;
}

static int sync_parent(const char *path)
{
	char *copy = alloc_text("%s", path);
	int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	int result = fd < 0 ? -1 : fsync(fd);

	if (fd >= 0)
		close(fd);
	free(copy);
	return result;
}

/*
 * Signals wait until the temporary file is gone. SIGKILL does not, but O_TMPFILE is no cure: the
 * FAT of a memory stick lacks it, and such a file needs a name all the same before it can replace
 * one.
 */
static int replace(const char *path, span contents)
{
	char *temporary = alloc_text("%s.XXXXXX", path);
	sigset_t all, before;
	int result = 0;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);

	int fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0 || write_all(fd, contents) || fsync(fd) || rename(temporary, path) ||
	    sync_parent(path))
		result = fail("cannot write %s: %m", path);
	if (fd >= 0) {
		close(fd);
		if (result)
			unlink(temporary);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	free(temporary);
	return result;
}

int file_write(const char *path, span contents)
{
	bool standard_output = !strcmp(path, "-");
	struct stat status;

	if (!standard_output && (lstat(path, &status) || S_ISREG(status.st_mode)))
		return replace(path, contents);

	/* Renaming would replace the device, pipe or link itself. */
	fflush(stdout);
	int fd = standard_output ? dup(STDOUT_FILENO) :
				   open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	int result = fd < 0 || write_all(fd, contents) ? fail("cannot write %s: %m", path) : 0;
	if (fd >= 0)
		close(fd);
	return result;
}

bool file_exists(const char *path)
{
	return !access(path, F_OK);
}

int directory_create(const char *path)
{
	char *partial = alloc_text("%s/", path);
	int result = 0;

	for (char *slash = partial; !result && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (!file_exists(partial) && (mkdir(partial, 0700) || sync_parent(partial)) &&
		    errno != EEXIST)
			result = fail("cannot create %s: %m", partial);
		*slash = '/';
	}
	free(partial);
	return result;
}

char *path_join(struct arena *arena, const char *directory, const char *name)
{
	return arena_text(arena, "%s/%s", directory, name);
}
