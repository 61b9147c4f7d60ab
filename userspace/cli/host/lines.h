/* SPDX-License-Identifier: MIT */
#ifndef CLI_LINES_H
#define CLI_LINES_H

struct lines {
	char text[16 * 1024];
	char *rest;
};

/* Returns 0 or a negative errno, which is -EILSEQ if the file holds a NUL. */
int read_lines(struct lines *lines, const char *path);
const char *lines_error(int err);

/* Without its # comment and the blanks around it. Skips empty lines; NULL at the end. */
char *next_line(struct lines *lines);

#endif
