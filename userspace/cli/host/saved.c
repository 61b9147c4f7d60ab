// SPDX-License-Identifier: MIT
/* Reads the files in /var/lib/objectid: "FORMAT 1", a line for each record, and "end". */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "state.h"

/* Without it, a file that was cut short would pass for one with fewer records. */
#define LAST_LINE "end"

/* Returns NULL, or how the lines are damaged. */
static const char *parse_body(struct saved *saved, struct lines *lines)
{
	const char *line, *damage = NULL;
	bool ended = false;

	while ((line = next_line(lines))) {
		ended = !strcmp(line, LAST_LINE);
		if (parse_record(&saved->records[saved->count], line))
			saved->count++;
		else if (!ended && sscanf(line, "load %63s", saved->load.text) != 1)
			damage = "a line is not a field and a second";
	}
	return damage ?: ended ? NULL : "it is cut short";
}

const char *read_saved(struct saved *saved, const char *path, const char *format, bool salvage)
{
	const char *first, *damage;
	size_t len = strlen(format);
	struct lines lines;
	int err = read_lines(&lines, path);

	saved->count = 0;
	saved->load = (struct word){ "" };
	if (err == -ENOENT && exists(path))
		return because("cannot read %s: it is a symbolic link to nothing", path);
	if (err == -ENOENT)
		return NULL;
	if (err && err != -EILSEQ && err != -EFBIG)
		return because("cannot read %s: %s", path, strerror(-err));

	first = next_line(&lines) ?: "";
	saved->count = parse_record(saved->records, first);
	damage = parse_body(saved, &lines);
	if (salvage)
		return NULL;

	if (err)
		damage = lines_error(err);
	else if (strncmp(first, format, len) != 0 || first[len] != ' ')
		damage = "its first line is wrong";
	else if (strcmp(first + len, " 1") != 0)
		return because("%s has the format of a later release: install that, or check the clock and take the number with --forget",
			       path);
	if (!damage)
		return NULL;
	return because("%s is damaged (%s): check the clock, then take the number with --forget",
		       path, damage);
}
