// SPDX-License-Identifier: MIT
/* Finding the runs of exactly 24 hex digits in any text, not counting an escape's. */

#include <ctype.h>

#include "../../text/digits.h"
#include "ids.h"

/* Every run of 24 covers one of the blocks of 8 that start this far apart. */
#define BLOCK 8
#define STRIDE (OBJECTID_HEX_LEN - BLOCK + 1)

/* The longest run that can hold an id, and what is kept of a piece for the next. */
#define RUN_MAX (ESCAPE_DIGITS_MAX + OBJECTID_HEX_LEN)
#define KEPT_MAX (ESCAPE_MARK_MAX + RUN_MAX + 1)

static size_t run_start(struct span text, size_t at)
{
	while (at && isxdigit((unsigned char)text.at[at - 1]))
		at--;
	return at;
}

static size_t run_end(struct span text, size_t at)
{
	while (at + BLOCK <= text.len && eight_hex_digits(text.at + at))
		at += BLOCK;
	while (at < text.len && isxdigit((unsigned char)text.at[at]))
		at++;
	return at;
}

/* A run of 24 is an id even where it could start with an escape, as in '%590b...%'. */
static bool ends_in_id(struct span text, size_t start, size_t end)
{
	if (end - start <= OBJECTID_HEX_LEN)
		return end - start == OBJECTID_HEX_LEN;
	return completes_escape((struct span){ text.at, start },
				(struct span){ text.at + start, end - start - OBJECTID_HEX_LEN });
}

/*
 * Returns how much of @text is dealt with. Unless it is the @last piece, a run
 * at its end may go on, and is left for the caller to put before the next
 * piece, with the bytes before it that could start an escape. Of a long run,
 * enough is left to stay too long.
 */
size_t scan(struct span text, bool last, id_handler *found, void *context)
{
	size_t done = text.len;
	struct objectid id;

	if (!last) {
		text.len = run_start(text, text.len);
		if (done - text.len + ESCAPE_MARK_MAX > KEPT_MAX && done >= KEPT_MAX)
			done -= KEPT_MAX;
		else
			done = text.len > ESCAPE_MARK_MAX ? text.len - ESCAPE_MARK_MAX : 0;
	}

	for (size_t at = 0; at + BLOCK <= text.len; at += STRIDE) {
		size_t start;

		if (!eight_hex_digits(text.at + at))
			continue;
		start = run_start(text, at);
		at = run_end(text, at + BLOCK);
		if (ends_in_id(text, start, at) &&
		    !objectid_from_hex(&id, text.at + at - OBJECTID_HEX_LEN, OBJECTID_HEX_LEN))
			found(context, &id, 1);
	}
	return done;
}
