// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "../cli.h"

int cmd_range(const struct options *opts)
{
	bool json = opts->format == JSON, bounded = opts->nargs == 2;
	int64_t now = current_second();
	struct objectid from, to;

	if (!opts->nargs)
		die(EXIT_USAGE, "range needs a time, as in objectid range 2025-01-31");
	objectid_from_time(&from, time_argument(opts->args[0], now));
	to = from;
	if (bounded)
		objectid_from_time(&to, time_argument(opts->args[1], now));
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
