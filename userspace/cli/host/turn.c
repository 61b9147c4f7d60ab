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

static uint32_t our_clones;
static struct word our_turn;

static struct word present_turn(void)
{
	struct word last = read_word(TURN_FILE), turn;

	snprintf(turn.text, sizeof(turn.text), "%.48s:%u", *last.text ? last.text : FORMAT,
		 our_clones);
	return turn;
}

void begin_turn(uint32_t clones, bool retry)
{
	struct word first = read_word(RETRY_FILE);

	make_directories(WISH_DIR);
	our_clones = clones;
	our_turn = retry && *first.text ? first : present_turn();
	if (retry && !*first.text)
		replace_file(RETRY_FILE, our_turn.text);
}

bool is_our_turn(void)
{
	return !strcmp(our_turn.text, present_turn().text);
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

	/* A retry that is still due may do what root just did, but not after a later change. */
	if (configured && exists(RETRY_FILE))
		replace_file(RETRY_FILE, present_turn().text);
}

void end_retries(void)
{
	unlink(RETRY_FILE);
}
