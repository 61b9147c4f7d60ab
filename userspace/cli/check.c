// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "cli.h"

static uint64_t valid;

static void count_ids(const struct objectid *ids, size_t count)
{
	(void)ids;
	valid += count;
}

int cmd_check(const struct options *opts)
{
	int status = read_ids(opts, true, count_ids);

	/* An empty variable in a script must not pass for a valid id. */
	if (!status && !valid)
		die(EXIT_FAILURE, "no id to check: standard input is empty");
	return status;
}
