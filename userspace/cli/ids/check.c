// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "../cli.h"

static void count_ids(void *valid, const struct objectid *ids, size_t count)
{
	(void)ids;
	*(uint64_t *)valid += count;
}

int cmd_check(const struct options *opts)
{
	uint64_t valid = 0;
	int status = read_ids(opts, true, count_ids, &valid);

	/* An empty variable in a script must not pass for a valid id. */
	if (!status && !valid)
		die(EXIT_FAILURE, "no id to check: standard input is empty");
	return status;
}
