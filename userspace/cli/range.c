// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "cli.h"

static struct objectid lowest_id(const char *time)
{
	struct objectid id;
	uint32_t seconds;
	const char *cause = parse_time(&seconds, span_of(time));

	if (cause)
		die(EXIT_USAGE, "time %s: %s", quoted(span_of(time)), cause);
	objectid_from_time(&id, seconds);
	return id;
}

int cmd_range(const struct options *opts)
{
	bool json = opts->format == JSON, bounded = opts->nargs == 2;
	struct objectid from, to;

	if (!opts->nargs)
		die(EXIT_USAGE, "range needs a time, as in objectid range 2025-01-31");
	from = lowest_id(opts->args[0]);
	to = bounded ? lowest_id(opts->args[1]) : from;
	if (objectid_compare(&to, &from) < 0)
		die(EXIT_USAGE, "the range ends before it starts; give the earlier time first");

	if (!json && opts->format != SHELL) {
		print_ids((struct objectid[]){ from, to }, opts->nargs);
		return EXIT_SUCCESS;
	}

	out_printf(json ? "{\"_id\":{\"$gte\":" : "{_id: {$gte: ");
	put_id(&from);
	if (bounded) {
		out_printf(json ? ",\"$lt\":" : ", $lt: ");
		put_id(&to);
	}
	out_printf("}}\n");
	return EXIT_SUCCESS;
}
