/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FUZZ_FILE_H
#define FUZZ_FILE_H

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"

/* The path of a file that holds these bytes, until the next call. */
static inline const char *file_of(const void *data, size_t size)
{
	static char path[32];
	static int fd;

	if (!*path) {
		fd = memfd_create("input", 0);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	assert(!ftruncate(fd, 0) && pwrite(fd, data, size, 0) == (ssize_t)size);
	return path;
}

#endif /* FUZZ_FILE_H */
