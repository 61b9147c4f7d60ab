// SPDX-License-Identifier: MIT
/* The text form of rs/xid: lower-case base32hex, the 96 bits padded with four zeros. */

#include <errno.h>
#include <string.h>

#include "objectid.h"

static const char digits[] = "0123456789abcdefghijklmnopqrstuv";

void objectid_to_xid(const struct objectid *id, char xid[OBJECTID_XID_LEN + 1])
{
	unsigned int bits = 0, held = 0;

	for (size_t i = 0; i < sizeof(id->bytes); i++) {
		bits = bits << 8 | id->bytes[i];
		for (held += 8; held >= 5; held -= 5)
			*xid++ = digits[bits >> (held - 5) & 31];
	}
	*xid++ = digits[bits << (5 - held) & 31];
	*xid = '\0';
}

int objectid_from_xid(struct objectid *id, const char *text, size_t len)
{
	unsigned int bits = 0, held = 0, filled = 0;
	struct objectid result;

	if (len != OBJECTID_XID_LEN)
		return -EINVAL;

	for (size_t i = 0; i < len; i++) {
		const char *digit = memchr(digits, text[i], sizeof(digits) - 1);

		if (!digit)
			return -EINVAL;
		bits = bits << 5 | (unsigned int)(digit - digits);
		held += 5;
		if (held >= 8) {
			held -= 8;
			result.bytes[filled++] = bits >> held & 0xff;
		}
	}
	/* Padding that is not zero would give an id a second spelling. */
	if (bits & 0xf)
		return -EINVAL;
	*id = result;
	return 0;
}
