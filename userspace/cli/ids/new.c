// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "../cli.h"
#include "../fault.h"

int cmd_new(const struct options *opts)
{
	struct objectid ids[1024];

	for (uint64_t left = opts->count; left;) {
		size_t count = left < ARRAY_SIZE(ids) ? left : ARRAY_SIZE(ids);
		int err = objectid_generate_many(ids, count);

		if (err)
			die_of(device_fault(-err));
		print_ids(ids, count);
		left -= count;
	}
	return EXIT_SUCCESS;
}
