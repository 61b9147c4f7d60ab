// SPDX-License-Identifier: MIT

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "cli.h"

#define COUNTERS (1U << 24)

static uint32_t random_below(uint64_t limit)
{
	uint64_t value;

	if (getrandom(&value, sizeof(value), 0) != sizeof(value))
		die(EXIT_FAILURE, "cannot get random bytes: %s", strerror(errno));
	return value % limit;
}

/* The ids differ in their counters, which never wrap, so they come out in order. */
int cmd_make(const struct options *opts)
{
	struct objectid_fields parts = opts->parts;
	uint32_t room = COUNTERS - parts.counter;
	struct objectid id;

	if (!given(opts, 't'))
		die(EXIT_USAGE, "make needs --time; for ids of the present, run objectid alone");
	if (opts->count > room)
		die(EXIT_USAGE, "count %" PRIu64 ": out of range; the counter has room for %" PRIu32,
		    opts->count, room);

	if (!given(opts, 'm'))
		parts.machine = random_below(1U << 24);
	if (!given(opts, 'p'))
		parts.pid = random_below(1U << 16);
	if (!given(opts, 'c'))
		parts.counter = random_below(COUNTERS - opts->count + 1);

	for (uint64_t i = 0; i < opts->count; i++, parts.counter++) {
		objectid_from_fields(&id, &parts);
		print_ids(&id, 1);
	}
	return EXIT_SUCCESS;
}
