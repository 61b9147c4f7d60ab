/* SPDX-License-Identifier: MIT */
/*
 * Pasted text. What is in this folder is shared by the library and the command,
 * and is no part of the library's interface.
 */
#ifndef TEXT_PASTED_H
#define TEXT_PASTED_H

#include <stddef.h>

struct span {
	const char *at;
	size_t len;
};

/* Drops spaces from both ends, also the invisible ones that pasting brings along. */
struct span objectid_trim(struct span text);

/*
 * Drops a list's comma, then any nesting of quotes, of calls to something with
 * @type or @key in its name, and of {$key: ...}. Both are in lower case.
 */
struct span objectid_unwrap(struct span text, const char *type, const char *key);

/* The part of a pasted id that should be its 24 hex digits, which may still be spaced. */
struct span objectid_digits(struct span text);

#endif /* TEXT_PASTED_H */
