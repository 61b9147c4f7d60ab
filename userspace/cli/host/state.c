// SPDX-License-Identifier: MIT
/*
 * The file that carries the module's records from one load to the next. They
 * are merged in the module, where a write can only raise a record, so the file
 * is always restored before it is saved.
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../cli.h"
#include "lines.h"
#include "served.h"
#include "state.h"

#define NEW_FILE STATE_FILE ".new"
#define LOCK_FILE STATE_FILE ".lock"
#define MAGIC "objectid-served "
#define FIRST_LINE MAGIC "1"
/* Without it, a file that was cut short would pass for one with fewer records. */
#define LAST_LINE "end"

bool state_exists(void)
{
	return !access(STATE_FILE, F_OK);
}

static const char *cannot_save(int err)
{
	return because("cannot save the latest second in " STATE_FILE ": %s", strerror(-err));
}

/* Not on the directory, which any user could open and lock. The exit unlocks. */
static const char *lock(void)
{
	static const char *const path[] = { "/var", "/var/lib", STATE_DIR };
	int fd;

	for (size_t i = 0; i < ARRAY_SIZE(path); i++)
		if (mkdir(path[i], 0755) && errno != EEXIST)
			return cannot_save(-errno);
	fd = open(LOCK_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	return fd < 0 || flock(fd, LOCK_EX) ? cannot_save(-errno) : NULL;
}

static const char *refuse_damage(const char *how)
{
	return because(STATE_FILE " is damaged (%s): check the clock, then take the number with --forget",
		       how);
}

static const char *restore_lines(struct lines *lines, bool salvage)
{
	const char *line = next_line(lines) ?: "", *damage = NULL;
	struct record record;
	bool ended = false;
	int err;

	if (strcmp(line, FIRST_LINE) != 0) {
		if (!salvage && !strncmp(line, MAGIC, strlen(MAGIC)))
			return STATE_FILE " has the format of a later release: install that, or check the clock and take the number with --forget";
		damage = "its first line is wrong";
	}

	while ((line = next_line(lines))) {
		ended = !strcmp(line, LAST_LINE);
		if (ended)
			continue;
		if (!parse_record(&record, line)) {
			damage = damage ?: "a line is not a field and a second";
			continue;
		}
		err = record.second ? write_record(record) : 0;
		if (err)
			return because("cannot write " SYSFS "served: %s", strerror(-err));
	}
	if (!ended && !damage)
		damage = "it is cut short";
	return damage && !salvage ? refuse_damage(damage) : NULL;
}

const char *state_restore(bool salvage)
{
	const char *cause = lock();
	struct lines lines;
	int err;

	if (cause)
		return cause;
	err = read_lines(&lines, STATE_FILE);
	if (err == -EILSEQ || err == -EFBIG)
		return salvage ? NULL : refuse_damage(lines_error(err));
	if (err && err != -ENOENT)
		return because("cannot read " STATE_FILE ": %s", strerror(-err));
	return err ? NULL : restore_lines(&lines, salvage);
}

/* Returns 0 or a negative errno. */
static int write_new_file(const char *records)
{
	FILE *file = fopen(NEW_FILE, "we");
	int err = 0;

	if (!file)
		return -errno;
	if (fprintf(file, FIRST_LINE "\n%s" LAST_LINE "\n", records) < 0 || fflush(file) ||
	    fsync(fileno(file)))
		err = -errno;
	if (fclose(file) && !err)
		err = -errno;
	return err;
}

static int sync_directory(void)
{
	int fd = open(STATE_DIR, O_RDONLY | O_DIRECTORY | O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	err = fsync(fd) ? -errno : 0;
	close(fd);
	return err;
}

const char *state_save(void)
{
	struct lines served;
	int err;

	err = read_lines(&served, SYSFS "served");
	if (err)
		return because("cannot read " SYSFS "served: %s", strerror(-err));

	err = write_new_file(served.text);
	if (!err && rename(NEW_FILE, STATE_FILE))
		err = -errno;
	if (err)
		unlink(NEW_FILE);
	else
		err = sync_directory();
	return err ? cannot_save(err) : NULL;
}
