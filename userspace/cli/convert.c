// SPDX-License-Identifier: MIT

#include "cli.h"

int cmd_convert(const struct options *opts)
{
	return read_ids(opts, false, print_ids);
}
