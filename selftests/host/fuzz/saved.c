// SPDX-License-Identifier: GPL-2.0-only
/* The saved seconds and the bound. */

#include "file.h"
#include "host/state.h"

#define FORMAT "objectid-served"

static bool starts_with(const struct saved *whole, const struct saved *part)
{
	return part->count <= whole->count &&
	       !memcmp(whole->records, part->records, part->count * sizeof(*part->records));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct saved strict, salvaged, other;
	const char *cause = read_saved(&strict, file_of(data, size), FORMAT, false);
	char *padded = calloc(size + 8, 1);

	if (cause)
		assert_printable(cause);
	assert(!read_saved(&salvaged, file_of(data, size), FORMAT, true));
	for (size_t i = 0; i < salvaged.count; i++)
		assert(salvaged.records[i].field <= 0xffffff ||
		       salvaged.records[i].field == OTHERS);
	assert(cause || (starts_with(&strict, &salvaged) && starts_with(&salvaged, &strict)));

	/* The NULs that a crash can leave are damage, and cost no record. */
	memcpy(padded, data, size);
	assert(read_saved(&other, file_of(padded, size + 8), FORMAT, false));
	assert(!read_saved(&other, file_of(padded, size + 8), FORMAT, true));
	assert(starts_with(&other, &salvaged));
	free(padded);
	return 0;
}
