// SPDX-License-Identifier: MIT
/* The layout of an id: four big-endian fields of 4, 3, 2 and 3 bytes. */

#include <errno.h>

#include "objectid.h"

static uint32_t get(const unsigned char *bytes, int size)
{
	uint32_t value = 0;

	while (size--)
		value = value << 8 | *bytes++;
	return value;
}

/* Returns whether @value fitted. */
static bool put(unsigned char *bytes, int size, uint32_t value)
{
	for (; size--; value >>= 8)
		bytes[size] = value & 0xff;
	return !value;
}

void objectid_to_fields(const struct objectid *id, struct objectid_fields *fields)
{
	fields->seconds = get(id->bytes, 4);
	fields->machine = get(id->bytes + 4, 3);
	fields->pid = get(id->bytes + 7, 2);
	fields->counter = get(id->bytes + 9, 3);
}

int objectid_from_fields(struct objectid *id, const struct objectid_fields *fields)
{
	struct objectid result;

	if (!put(result.bytes, 4, fields->seconds) || !put(result.bytes + 4, 3, fields->machine) ||
	    !put(result.bytes + 7, 2, fields->pid) || !put(result.bytes + 9, 3, fields->counter))
		return -ERANGE;
	*id = result;
	return 0;
}

int objectid_from_time(struct objectid *id, int64_t seconds)
{
	struct objectid_fields fields = { .seconds = (uint32_t)seconds };

	if (seconds < 0 || seconds > UINT32_MAX)
		return -ERANGE;
	return objectid_from_fields(id, &fields);
}

void objectid_babble(struct objectid *id)
{
	static const unsigned char from[] = { 7, 6, 5, 4, 3, 2, 1, 0, 11, 10, 9, 8 };
	const struct objectid old = *id;

	for (size_t i = 0; i < sizeof(from); i++)
		id->bytes[i] = old.bytes[from[i]];
}
