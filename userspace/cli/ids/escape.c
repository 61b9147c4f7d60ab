// SPDX-License-Identifier: MIT
/* The escapes of logs, URLs and string literals that end in what looks like a hex digit. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ids.h"

static bool ends_with(struct span text, const char *end)
{
	size_t len = strlen(end);

	return text.len >= len && !strncasecmp(text.at + text.len - len, end, len);
}

/* Also a backslash that was escaped in its turn, as %5C or \x5C. */
static bool ends_with_backslash(struct span text)
{
	return ends_with(text, "\\") || ends_with(text, "5c");
}

/* Nothing escapes a letter or a digit, so such a code is more likely part of a longer number. */
static bool is_code(struct span digits, int base, unsigned long max)
{
	char string[ESCAPE_DIGITS_MAX + 1] = "", *end;
	unsigned long code;

	memcpy(string, digits.at, digits.len);
	code = strtoul(string, &end, base);
	return !*end && code <= max && (code > 0x7f || !isalnum((int)code));
}

/* %2C, and with another 25 for each further encoding: %252C. */
static bool is_url_code(struct span digits)
{
	while (digits.len > 2 && !memcmp(digits.at, "25", 2)) {
		digits.at += 2;
		digits.len -= 2;
	}
	return digits.len == 2 && is_code(digits, 16, 0xff);
}

/* Whether the hex @digits complete an escape that starts at the end of @before. */
bool completes_escape(struct span before, struct span digits)
{
	if (!before.len || digits.len > ESCAPE_DIGITS_MAX)
		return false;

	switch (before.at[--before.len]) {
	case '%':
		return is_url_code(digits);
	case '#':	/* syslog */
		return digits.len == 3 && is_code(digits, 8, 0xff);
	case '\\':
		return digits.len == 1 ? !!strchr("0abef", *digits.at) :
					 digits.len == 3 && is_code(digits, 8, 0xff);
	case 'x':
		return digits.len == 2 && ends_with_backslash(before) && is_code(digits, 16, 0xff);
	case 'u':
		return digits.len == 4 && (ends_with_backslash(before) || ends_with(before, "%")) &&
		       is_code(digits, 16, 0xffff);
	case 'U':
		return digits.len == 8 && ends_with_backslash(before) &&
		       is_code(digits, 16, 0x10ffff);
	default:
		return false;
	}
}
