// SPDX-License-Identifier: MIT

#include "../cli.h"

static void print_all(void *unused, const struct objectid *ids, size_t count)
{
	(void)unused;
	print_ids(ids, count);
}

int cmd_convert(const struct options *opts)
{
	return read_ids(opts, false, print_all, NULL);
}
