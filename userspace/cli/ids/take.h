/* SPDX-License-Identifier: MIT */
/* Reading a span from its front, for the parsers. */
#ifndef CLI_TAKE_H
#define CLI_TAKE_H

#include <ctype.h>
#include <string.h>

#include "ids.h"

static inline void skip(struct span *text, size_t len)
{
	text->at += len;
	text->len -= len;
}

static inline bool starts_with_any(struct span text, const char *set)
{
	return text.len && *text.at && strchr(set, *text.at);
}

/* By the two characters of @pair, the second of which comes only at the end. */
static inline bool is_enclosed(struct span text, const char *pair)
{
	return text.len && *text.at == pair[0] &&
	       memchr(text.at, pair[1], text.len) == text.at + text.len - 1;
}

/* The take functions move past what they match, and only if they match. */
static inline bool take(struct span *text, const char *word)
{
	size_t len = strlen(word);

	if (text->len < len || strncasecmp(text->at, word, len) != 0)
		return false;
	skip(text, len);
	return true;
}

/* Returns the character, or 0. */
static inline char take_any(struct span *text, const char *set)
{
	if (!starts_with_any(*text, set))
		return 0;
	skip(text, 1);
	return text->at[-1];
}

static inline size_t count_letters(struct span text)
{
	size_t count = 0;

	while (count < text.len && isalpha((unsigned char)text.at[count]))
		count++;
	return count;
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

/* A whole word, with the spaces after it. */
static inline bool take_word(struct span *text, const char *word)
{
	struct span rest = *text;

	if (!take(&rest, word) || count_letters(rest))
		return false;
	*text = objectid_trim(rest);
	return true;
}

/* 1.57882E+12, which is how a spreadsheet shows, and then saves, a long number. */
static inline bool has_exponent(struct span text)
{
	int64_t unused;

	if (!take_number(&text, 1, 1, &unused))
		return false;
	skip_fraction(&text);
	return take(&text, "E+") && take_number(&text, 1, 3, &unused) && !text.len;
}

#endif /* CLI_TAKE_H */
