// SPDX-License-Identifier: MIT
/*
 * The files that carry a number's seconds from one load of the module to the next.
 *
 * "served" has the module's records of the fields that it gave up. They are merged
 * in the module, where a write can only raise a record, so the file is always
 * restored before it is saved.
 *
 * "bound" has a second that the number in effect has not reached. The load that
 * wrote it knows better, so it counts only in a later one.
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state.h"

#define STATE_FORMAT "objectid-served"
#define BOUND_FORMAT "objectid-bound"
/* Within a sector, so that a write in place happens wholly or not at all. */
#define BOUND_SIZE 256

/* Seconds. A holder usually keeps the lock only until the module's next second. */
#define LOCK_USUAL 3
#define LOCK_PATIENCE 30
#define NAPS_A_SECOND 10

static int lock = -1;

/* Not on the directory, which any user could open and lock. */
int state_try_lock(void)
{
	int err = make_directories(STATE_DIR);

	if (err)
		return err;
	lock = open(LOCK_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	err = lock < 0 || flock(lock, LOCK_EX | LOCK_NB) ? -errno : 0;
	if (err)
		state_unlock();
	return err;
}

int state_lock(void)
{
	int err = state_try_lock();

	for (int naps = 1; err == -EAGAIN && naps <= LOCK_PATIENCE * NAPS_A_SECOND; naps++) {
		if (naps == LOCK_USUAL * NAPS_A_SECOND)
			complain("waiting for the process that holds " LOCK_FILE);
		usleep(1000000 / NAPS_A_SECOND);
		err = state_try_lock();
	}
	return err;
}

void state_unlock(void)
{
	if (lock >= 0)
		close(lock);
	lock = -1;
}

const char *cannot_save(const char *path, int err)
{
	if (!err)
		return NULL;
	return because("cannot save the latest second in %s: %s", path,
		       err == -EAGAIN ? "another process holds " LOCK_FILE : strerror(-err));
}

/* Empty without /proc, and then no bound is taken for this load's. */
static struct word name_load(const struct machine *machine)
{
	struct word boot = read_word("/proc/sys/kernel/random/boot_id"), name = { "" };

	if (*boot.text)
		snprintf(name.text, sizeof(name.text), "%.36s:%u", boot.text, machine->load);
	return name;
}

static bool is_of_this_load(const struct saved *bound, const struct machine *machine)
{
	return *bound->load.text && !strcmp(bound->load.text, name_load(machine).text);
}

static const char *hand_over(const struct saved *saved)
{
	for (size_t i = 0; i < saved->count; i++) {
		int err = saved->records[i].second ? write_record(saved->records[i]) : 0;

		if (err)
			return because("cannot write " SYSFS "served: %s", strerror(-err));
	}
	return NULL;
}

const char *state_restore(const struct machine *machine, bool salvage)
{
	struct saved saved;
	const char *cause;

	cause = read_saved(&saved, STATE_FILE, STATE_FORMAT, salvage) ?: hand_over(&saved);
	cause = cause ?: read_saved(&saved, BOUND_FILE, BOUND_FORMAT, salvage);
	return cause || is_of_this_load(&saved, machine) ? cause : hand_over(&saved);
}

const char *state_save(const struct machine *machine)
{
	struct lines served;
	int err = read_lines(&served, SYSFS "served");
	char *text;

	/* A new load has not been handed what the file holds. */
	if (present_load() != machine->load)
		return UNLOADED;
	if (err)
		return because("cannot read " SYSFS "served: %s", strerror(-err));

	text = text_of(STATE_FORMAT " 1\n%send\n", served.text);
	err = replace_file(STATE_FILE, text);
	free(text);
	return cannot_save(STATE_FILE, err);
}

uint32_t bound_of(uint32_t number)
{
	struct saved bound;

	if (read_saved(&bound, BOUND_FILE, BOUND_FORMAT, false))
		return 0;
	for (size_t i = 0; i < bound.count; i++)
		if (bound.records[i].field == number)
			return bound.records[i].second;
	return 0;
}

bool bound_holds_more(const struct machine *machine)
{
	struct saved bound;

	if (read_saved(&bound, BOUND_FILE, BOUND_FORMAT, false))
		return true;
	if (bound.count != 1)
		return bound.count;
	return !is_of_this_load(&bound, machine) || !is_assigned(machine) ||
	       bound.records->field != machine->field;
}

bool bound_holds_another(uint32_t number)
{
	struct saved bound;

	return read_saved(&bound, BOUND_FILE, BOUND_FORMAT, false) || bound.count > 1 ||
	       (bound.count && bound.records->field != number);
}

/* In place once the file is there, which needs no free space on most file systems. */
const char *bound_save(const struct machine *machine, const struct record *records, size_t count)
{
	struct word load = name_load(machine);
	char text[BOUND_SIZE + 1], *at = text;
	struct stat st;
	int fd;

	at += sprintf(at, BOUND_FORMAT " 1\nload %s\n", *load.text ? load.text : "unknown");
	for (size_t i = 0; i < count; i++)
		at += sprintf(at, "0x%06x %u\n", records[i].field, records[i].second);
	sprintf(at, "%-*s\n", (int)(text + BOUND_SIZE - at - 1), "end");

	if (stat(BOUND_FILE, &st) || st.st_size != BOUND_SIZE)
		return cannot_save(BOUND_FILE, replace_file(BOUND_FILE, text));
	fd = open(BOUND_FILE, O_WRONLY | O_CLOEXEC);
	return cannot_save(BOUND_FILE, fd < 0 ? -errno : write_durably(fd, text));
}
