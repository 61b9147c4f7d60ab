// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: draw SOURCE [COUNT | back | snapshot]...
 *
 * Takes the steps in one thread. COUNT makes that many ids, and prints the last.
 * "back" sets the clock back. "snapshot" waits for a line on standard input, and
 * then returns to the second in which the program started.
 */

#include <sys/param.h>

#include "sources.h"
#include "util.h"

static void draw(struct source *source, long count)
{
	static unsigned char id[BATCH_IDS * 16];

	for (long part; count > 1; count -= part) {
		part = MIN(count - 1, BATCH_IDS);
		source->make(source, id, part);
	}
	source->make(source, id, 1);
	for (size_t i = 0; i < source->size; i++)
		printf("%02x", id[i]);
	printf("\n");
	must(!fflush(stdout));
}

int main(int argc, char **argv)
{
	struct source *source = sources;
	int64_t start = now();

	while (strcmp(source->name, argv[1]) != 0)
		must(++source < sources + SOURCES);
	must(source_open(source));

	for (int i = 2; i < argc; i++) {
		if (!strcmp(argv[i], "back")) {
			step_clock(-HOUR);
		} else if (!strcmp(argv[i], "snapshot")) {
			must(getchar() == '\n');
			set_clock(start);
		} else {
			draw(source, strtol(argv[i], NULL, 0));
		}
	}
	return 0;
}
