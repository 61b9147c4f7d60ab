// SPDX-License-Identifier: MIT
/* An id in base64. Its 96 bits fill 16 digits exactly, so there is no padding. */

#include <string.h>

#include "ids.h"

/* Returns the end of the text, which has no NUL. */
char *id_to_base64(const struct objectid *id, char *at)
{
	for (size_t i = 0; i < sizeof(id->bytes); i += 3) {
		uint32_t bits = id->bytes[i] << 16 | id->bytes[i + 1] << 8 | id->bytes[i + 2];

		for (int shift = 18; shift >= 0; shift -= 6)
			*at++ = BASE64_DIGITS[bits >> shift & 63];
	}
	return at;
}

/* Takes the alphabet for URLs too, as protobuf's JSON does. */
bool id_from_base64(struct objectid *id, struct span text)
{
	static const char digits[] = BASE64_DIGITS BASE64_URL_DIGITS;
	unsigned int bits = 0, held = 0, filled = 0;

	if (text.len != BASE64_LEN)
		return false;

	for (size_t i = 0; i < text.len; i++) {
		const char *digit = memchr(digits, text.at[i], sizeof(digits) - 1);
		unsigned int value;

		if (!digit)
			return false;
		value = digit - digits;
		bits = bits << 6 | (value < 64 ? value : value - 2);
		held += 6;
		if (held >= 8) {
			held -= 8;
			id->bytes[filled++] = bits >> held & 0xff;
		}
	}
	return true;
}
