// SPDX-License-Identifier: MIT
/*
 * A command that waits or is retried must yield to a later one, and to a clone. Each
 * of those ends a "turn". The files are not the wish's, so they start no keeper.
 */

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lines.h"
#include "turn.h"
#include "wish.h"

#define TURN_FILE WISH_DIR "/turn"
#define RETRY_FILE WISH_DIR "/retry"
#define FORMAT "objectid-turn-1"

struct word begin_turn(uint32_t clones)
{
	struct word last = read_word(TURN_FILE), turn;

	make_directories(WISH_DIR);
	snprintf(turn.text, sizeof(turn.text), "%.48s:%u", *last.text ? last.text : FORMAT, clones);
	return turn;
}

/* Without the directory this fails, and nobody is waiting. */
void end_turn(bool configured)
{
	struct timespec now;
	struct word turn;

	clock_gettime(CLOCK_MONOTONIC, &now);
	snprintf(turn.text, sizeof(turn.text), FORMAT ":%lld.%09ld", (long long)now.tv_sec,
		 (long)now.tv_nsec);
	replace_file(TURN_FILE, turn.text);
	if (configured)
		unlink(RETRY_FILE);
}

bool is_still_our_turn(uint32_t clones)
{
	struct word turn = begin_turn(clones), first = read_word(RETRY_FILE);

	if (*first.text)
		return !strcmp(first.text, turn.text);
	replace_file(RETRY_FILE, turn.text);
	return true;
}
