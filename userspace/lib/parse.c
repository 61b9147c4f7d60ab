// SPDX-License-Identifier: MIT
/* An id in any of the forms in which people paste one. */

#include <errno.h>

#include "../text/pasted.h"
#include "objectid.h"

/* Groups of @width digits with one mark between them, as od and xxd print bytes. */
static int from_groups(struct objectid *id, struct span text, size_t width)
{
	char digits[OBJECTID_HEX_LEN], mark;

	if (text.len != sizeof(digits) + sizeof(digits) / width - 1)
		return -EINVAL;
	mark = text.at[width];
	if (mark != ' ' && mark != ':' && mark != '-')
		return -EINVAL;
	for (size_t i = 0; i < sizeof(digits); i++) {
		const char *at = text.at + i + i / width;

		if (i && i % width == 0 && at[-1] != mark)
			return -EINVAL;
		digits[i] = *at;
	}
	return objectid_from_hex(id, digits, sizeof(digits));
}

int objectid_parse(struct objectid *id, const char *text, size_t len)
{
	struct span digits = { text, len };

	if (len > OBJECTID_HEX_LEN)
		digits = objectid_digits(digits);
	if (digits.len > OBJECTID_HEX_LEN)
		return from_groups(id, digits, 2) ? from_groups(id, digits, 4) : 0;
	return objectid_from_hex(id, digits.at, digits.len);
}
