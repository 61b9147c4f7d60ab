/* SPDX-License-Identifier: MIT */
#ifndef CLI_STATE_H
#define CLI_STATE_H

#include <stdbool.h>

#include "lines.h"
#include "served.h"
#include "sysfs.h"

#define STATE_DIR "/var/lib/objectid"
#define STATE_FILE STATE_DIR "/served"
#define BOUND_FILE STATE_DIR "/bound"
#define LOCK_FILE STATE_FILE ".lock"

#define UNLOADED "the module was unloaded meanwhile"

/* What either file holds. */
struct saved {
	struct record records[LINES_SIZE / (sizeof("0x0 1\n") - 1) + 1];
	size_t count;
	struct word load;	/* the load of the module that wrote a bound */
};

/* Those that return a string return NULL, or why they fail. */

/*
 * saved.c: a missing file has no records. With @salvage, this takes what it can
 * from a damaged file, which it otherwise refuses.
 */
const char *read_saved(struct saved *saved, const char *path, const char *format, bool salvage);

/*
 * state.c: hold the lock for the rest. These two return 0 or a negative errno,
 * which is -EAGAIN if another process has it. The second first waits a while.
 */
int state_try_lock(void);
int state_lock(void);
void state_unlock(void);
const char *cannot_save(const char *path, int err);

/* Hands the module the saved seconds, and the bound that an unclean end has left. */
const char *state_restore(const struct machine *machine, bool salvage);
/* Only after state_restore() for the same @machine. */
const char *state_save(const struct machine *machine);

/* The bound of @number in that file, or 0. This alone needs no lock. */
uint32_t bound_of(uint32_t number);
/* Whether the bound's file holds anything but that of the number in effect. */
bool bound_holds_more(const struct machine *machine);
/* Whether it holds anything but a bound of @number, from whichever load. */
bool bound_holds_another(uint32_t number);
const char *bound_save(const struct machine *machine, const struct record *records, size_t count);

#endif
