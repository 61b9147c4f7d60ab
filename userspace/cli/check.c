// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "cli.h"

static bool any;

static void note_id(const struct objectid *id)
{
	(void)id;
	any = true;
}

int cmd_check(const struct options *opts)
{
	int status = read_ids(opts, true, note_id);

	/* An empty variable in a script must not pass for a valid id. */
	if (!status && !any)
		die(EXIT_FAILURE, "no id to check: standard input is empty");
	return status;
}
