// SPDX-License-Identifier: MIT
/* The hex form. Both directions work on eight digits at a time, in one word. */

#include <endian.h>
#include <errno.h>
#include <string.h>

#include "hex.h"
#include "objectid.h"

static inline void encode(char *hex, const unsigned char *bytes)
{
	uint32_t four;
	uint64_t word, letters;

	memcpy(&four, bytes, sizeof(four));
	word = be32toh(four);
	word = (word | word << 16) & 0x0000ffff0000ffffULL;
	word = (word | word << 8) & 0x00ff00ff00ff00ffULL;
	word = (word | word << 4) & EACH(0x0f);

	letters = (word + EACH(16 - 10)) >> 4 & EACH(1);
	word = htobe64(word + EACH('0') + letters * ('a' - '0' - 10));
	memcpy(hex, &word, sizeof(word));
}

static inline bool decode(unsigned char *bytes, const char *hex)
{
	uint64_t word;
	uint32_t four;

	if (!eight_hex_digits(hex))
		return false;

	/* Only letters have bit 6 set, and the low bits of 'a' are 1. */
	memcpy(&word, hex, sizeof(word));
	word = be64toh(word);
	word = (word & EACH(0x0f)) + (word >> 6 & EACH(1)) * 9;
	word = (word | word >> 4) & 0x00ff00ff00ff00ffULL;
	word = (word | word >> 8) & 0x0000ffff0000ffffULL;
	four = htobe32((uint32_t)(word | word >> 16));
	memcpy(bytes, &four, sizeof(four));
	return true;
}

void objectid_to_hex(const struct objectid *id, char hex[OBJECTID_HEX_LEN + 1])
{
	encode(hex, id->bytes);
	encode(hex + 8, id->bytes + 4);
	encode(hex + 16, id->bytes + 8);
	hex[OBJECTID_HEX_LEN] = '\0';
}

int objectid_from_hex(struct objectid *id, const char *text, size_t len)
{
	struct objectid result;

	if (len != OBJECTID_HEX_LEN || !decode(result.bytes, text) ||
	    !decode(result.bytes + 4, text + 8) || !decode(result.bytes + 8, text + 16))
		return -EINVAL;
	*id = result;
	return 0;
}

bool objectid_is_valid(const char *text, size_t len)
{
	struct objectid id;

	return !objectid_from_hex(&id, text, len);
}
