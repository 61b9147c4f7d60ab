// SPDX-License-Identifier: MIT
/* A small text file that someone may have edited, line by line. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "../cli.h"
#include "lines.h"

int read_lines(struct lines *lines, const char *path)
{
	FILE *file = fopen(path, "re");
	size_t len;
	int err;

	lines->rest = NULL;
	if (!file)
		return -errno;
	len = fread(lines->text, 1, sizeof(lines->text), file);
	err = ferror(file) ? -errno : 0;
	fclose(file);

	if (err)
		return err;
	if (len == sizeof(lines->text))
		return -EFBIG;
	if (memchr(lines->text, '\0', len))
		return -EILSEQ;
	lines->text[len] = '\0';
	lines->rest = lines->text;
	return 0;
}

const char *lines_error(int err)
{
	return err == -EILSEQ ? "it holds NUL bytes, so it is not UTF-8 text" : strerror(-err);
}

char *next_line(struct lines *lines)
{
	while (lines->rest) {
		char *line = strsep(&lines->rest, "\r\n");
		struct span text = objectid_trim((struct span){ line, strcspn(line, "#") });

		if (text.len) {
			line += text.at - line;
			line[text.len] = '\0';
			return line;
		}
	}
	return NULL;
}
