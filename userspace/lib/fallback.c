// SPDX-License-Identifier: MIT
/*
 * Ids without the device, made as MongoDB's drivers make them: the second, five
 * random bytes for each process, and a counter that starts anywhere. Where theirs
 * wraps, and so can repeat, this one carries into the random bytes.
 */

#include <endian.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>

#include "source.h"

#define COUNTER_MASK UINT64_C(0xffffff)

/* Only for a device that is not to be had. A passing shortage stays an error. */
bool objectid_fallback_applies(int err)
{
	const char *setting = secure_getenv("OBJECTID_FALLBACK");

	return setting && !strcmp(setting, "1") &&
	       (err == -ENOENT || err == -ENODEV || err == -ENXIO || err == -ENOTTY ||
		err == -EPERM || err == -EACCES);
}

int objectid_fallback_reserve(struct process *process, struct objectid_reserve *reserve)
{
	uint64_t old = process->fallback, first, left;
	time_t now = time(NULL);
	uint32_t second;

	if (now < 0 || now > UINT32_MAX)
		return -EOVERFLOW;

	do {
		first = old;
		while (!first)
			if (getrandom(&first, sizeof(first), 0) < 0 && errno != EINTR)
				return -errno;

		/* A run ends where the counter wraps. */
		left = COUNTER_MASK + 1 - (first & COUNTER_MASK);
		if (reserve->count > left)
			reserve->count = left;
	} while (!atomic_compare_exchange_weak(&process->fallback, &old, first + reserve->count));

	second = htobe32(now);
	first = htobe64(first);
	memcpy(reserve->first, &second, sizeof(second));
	memcpy(reserve->first + sizeof(second), &first, sizeof(first));
	return 0;
}
