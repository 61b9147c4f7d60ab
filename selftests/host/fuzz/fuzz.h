/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FUZZ_H
#define FUZZ_H

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ids/ids.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A message is one line, and cannot drive the terminal. */
static inline void assert_printable(const char *message)
{
	assert(*message);
	for (; *message; message++)
		assert(*message >= ' ' && *message <= '~');
}

/* The plain way to read an id: whether 24 hex digits start at @text. */
static inline bool naive_hex(struct objectid *id, const char *text)
{
	for (size_t i = 0; i < sizeof(id->bytes); i++, text += 2) {
		if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]))
			return false;
		id->bytes[i] = strtol((char[]){ text[0], text[1], 0 }, NULL, 16);
	}
	return true;
}

#endif /* FUZZ_H */
