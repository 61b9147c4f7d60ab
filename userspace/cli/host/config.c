// SPDX-License-Identifier: MIT
/* The file in /etc. Its one line holds what would follow "objectid machine". */

#include <string.h>

#include "choice.h"
#include "../cli.h"
#include "lines.h"

#define BLANKS " \t"
#define OPTION "--interface"

const char *parse_line(struct choice *choice, char *line)
{
	const char *argument = NULL, *interface = NULL;
	char *at;

	for (char *word = strtok_r(line, BLANKS, &at); word; word = strtok_r(NULL, BLANKS, &at)) {
		if (!interface && !strcmp(word, OPTION))
			interface = strtok_r(NULL, BLANKS, &at) ?: "";
		else if (!interface && !strncmp(word, OPTION "=", strlen(OPTION "=")))
			interface = word + strlen(OPTION "=");
		else if (!argument)
			argument = word;
		else
			return because("unexpected %s: write a number, or NETWORK[+OFFSET] [" OPTION " NAME]",
				       quoted(span_of(word)));
	}
	return argument ? parse_choice(choice, argument, interface) : "it names no network";
}

const char *read_config(struct choice *choice, const char *path)
{
	struct lines lines;
	char *line, *more;
	int err;

	err = read_lines(&lines, path);
	if (err)
		return lines_error(err);
	line = next_line(&lines);
	if (!line)
		return "it names no number or network";
	more = next_line(&lines);
	if (more)
		return because("it must have one line, and %s is a second", quoted(span_of(more)));
	return parse_line(choice, line);
}
