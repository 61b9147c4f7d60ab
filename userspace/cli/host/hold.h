/* SPDX-License-Identifier: MIT */
#ifndef CLI_HOLD_H
#define CLI_HOLD_H

#include "wish.h"

/* Seconds by which a new bound is ahead, and so the longest wait after a crash. */
#define BOUND_LEAD 20

/* These return NULL, or why they fail. None ends the program. */

extern const char *const was_cloned;

const char *check_writable(void);
/* Needs neither the lock nor the disk. */
const char *write_random(void);

/* The rest need the lock. Those that change the field save @wish too. */

/* What take() returns while the clock has not passed served_until(). */
extern const char *const too_early;

/* With @past_others, the record of the fields that were dropped does not count. */
const char *take(struct wish *wish, uint32_t number, bool past_others);
/* Mends the files, and forgets the seconds of @number that are ahead of the clock. */
const char *forget(struct wish *wish, uint32_t number);
const char *go_random(struct wish *wish);

/* The second that the bound of the number in effect must be ahead of. */
int64_t reach_of(const struct wish *wish, const struct machine *machine);
/* Saves what was given up, and renews or clears the bound. It follows each change. */
const char *save_seconds(const struct wish *wish);
/* The same, but it leaves the saved seconds alone if the bound's file allows that. */
const char *renew_bound(const struct wish *wish);
/* The first if it can, and else the second. */
const char *save_after_taking(const struct wish *wish);

/* keeper.c */

/* What the keeper is to take first. With CHOICE_RANDOM and no file, nothing. */
struct start {
	struct choice choice;
	bool configured;
	uint32_t clones;	/* the module's count from before the choice was made */
};

/* Returns an exit status. */
int keep(const struct start *start);

#endif
