/* SPDX-License-Identifier: MIT */
/* Reading a span from its front, for the parsers of times. */
#ifndef CLI_TAKE_H
#define CLI_TAKE_H

#include <ctype.h>
#include <string.h>

#include "ids.h"

/* The take functions move past what they match, and only if they match. */
static inline bool take(struct span *text, const char *word)
{
	size_t len = strlen(word);

	if (text->len < len || strncasecmp(text->at, word, len) != 0)
		return false;
	text->at += len;
	text->len -= len;
	return true;
}

static inline size_t count_digits(struct span text)
{
	size_t count = 0;

	while (count < text.len && isdigit((unsigned char)text.at[count]))
		count++;
	return count;
}

/* From @min to @max digits. The value stops growing once it is too large for an id. */
static inline bool take_number(struct span *text, size_t min, size_t max, int64_t *value)
{
	size_t count = count_digits(*text);

	if (count < min)
		return false;
	*value = 0;
	for (size_t i = 0; i < count && i < max; i++, text->at++, text->len--)
		if (*value <= UINT32_MAX)
			*value = *value * 10 + *text->at - '0';
	return true;
}

/* An id holds whole seconds, so a fraction is dropped. */
static inline void skip_fraction(struct span *text)
{
	struct span rest = *text;
	int64_t unused;

	if ((take(&rest, ".") || take(&rest, ",")) && take_number(&rest, 1, SIZE_MAX, &unused))
		*text = rest;
}

static inline bool skip_spaces(struct span *text)
{
	size_t len = text->len;

	*text = objectid_trim(*text);
	return text->len != len;
}

#endif /* CLI_TAKE_H */
