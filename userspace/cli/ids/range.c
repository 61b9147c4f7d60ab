// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "ids.h"

static struct {
	enum format format;
} opts;

static void set_format(const char *value)
{
	opts.format = format_by_name(value);
}

static const struct command_option options[] = {
	{ "format", 'f', .parse = set_format },
	{}
};

static int run_range(char **args, int nargs)
{
	bool json = opts.format == JSON, bounded = nargs == 2;
	int64_t now = current_second();
	struct objectid from, to;

	use_format(opts.format);
	if (!nargs)
		die(EXIT_USAGE, "range needs a time, as in objectid range 2025-01-31");
	objectid_from_time(&from, time_argument(args[0], now));
	to = from;
	if (bounded)
		objectid_from_time(&to, time_argument(args[1], now));
	if (objectid_compare(&to, &from) < 0)
		die(EXIT_USAGE, "the range ends before it starts; give the earlier time first");

	if (!json && opts.format != SHELL) {
		print_ids((struct objectid[]){ from, to }, nargs);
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

const struct command range_command = {
	.name = "range",
	.run = run_range,
	.options = options,
	.max_args = 2,
	.usage = "range [-f FORMAT] FROM [TO]",
	.summary = "Print the lowest id of each time; in json and shell, a query filter.",
	.examples = "  objectid range -f shell 2025-01-01 2025-02-01\n",
};
