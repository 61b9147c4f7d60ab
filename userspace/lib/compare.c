// SPDX-License-Identifier: MIT
/* Ids as keys. */

#include <endian.h>
#include <string.h>

#include "objectid.h"

int objectid_compare(const struct objectid *a, const struct objectid *b)
{
	int order = memcmp(a->bytes, b->bytes, sizeof(a->bytes));

	return (order > 0) - (order < 0);
}

bool objectid_equal(const struct objectid *a, const struct objectid *b)
{
	return !memcmp(a->bytes, b->bytes, sizeof(a->bytes));
}

/* A bijection in which each bit moves all the others, with SplitMix64's constants. */
static uint64_t mix(uint64_t word)
{
	word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL;
	word = (word ^ word >> 27) * 0x94d049bb133111ebULL;
	return word ^ word >> 31;
}

uint64_t objectid_hash(const struct objectid *id)
{
	uint64_t head;
	uint32_t tail;

	memcpy(&head, id->bytes, sizeof(head));
	memcpy(&tail, id->bytes + sizeof(head), sizeof(tail));
	return mix(mix(be64toh(head)) + be32toh(tail));
}
