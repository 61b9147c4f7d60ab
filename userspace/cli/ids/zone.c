// SPDX-License-Identifier: MIT
/* --zone: local times, by libc and the system's zone files. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "ids.h"

static bool zoned;

/* libc takes any other name for UTC, and says nothing. */
static bool is_zone_file(const char *folder, const char *name)
{
	char *path = text_of("%s/%s", folder, name), magic[4] = "";
	FILE *file = fopen(path, "re");
	bool found = file && fread(magic, sizeof(magic), 1, file) && !memcmp(magic, "TZif", 4);

	if (file)
		fclose(file);
	free(path);
	return found;
}

/* The zones in right/ do. Without them, 2020 began on a whole minute in every zone. */
static bool counts_leap_seconds(void)
{
	time_t new_year = 1577836800;
	struct tm tm;

	return localtime_r(&new_year, &tm) && tm.tm_sec;
}

void use_zone(const char *name)
{
	const char *folder = getenv("TZDIR");
	char *setting;

	if (!name || !strcmp(name, "UTC"))
		return;
	if (!folder || *folder != '/')
		folder = "/usr/share/zoneinfo";
	if (!is_zone_file(folder, name)) {
		if (!is_zone_file(folder, "UTC"))
			die(EXIT_USAGE, "zone %s: there are no zones in %s; install tzdata",
			    quoted(span_of(name)), quoted(span_of(folder)));
		die(EXIT_USAGE, "zone %s: no such zone; write a name from tzdata, such as Europe/Berlin",
		    quoted(span_of(name)));
	}
	setting = text_of(":%s/%s", folder, name);
	if (setenv("TZ", setting, 1))
		die(EXIT_FAILURE, "out of memory");
	free(setting);
	tzset();
	if (counts_leap_seconds())
		die(EXIT_USAGE, "zone %s: it counts leap seconds, and ids do not; leave out right/",
		    quoted(span_of(name)));
	zoned = true;
}

static long offset_at(time_t time)
{
	struct tm tm;

	return localtime_r(&time, &tm) ? tm.tm_gmtoff : 0;
}

/*
 * mktime() would not say that a time was skipped, or came twice. No offset is as
 * much as a day, so the one in force is that of a day before or of a day after.
 */
const char *apply_zone(struct parsed_time *time)
{
	int64_t local = time->seconds;
	bool fits_old, fits_new;
	long old, new;

	if (!zoned)
		return NULL;
	old = offset_at(local - DAY);
	new = offset_at(local + DAY);
	time->seconds = local - old;
	if (old == new)
		return NULL;

	fits_old = offset_at(local - old) == old;
	fits_new = offset_at(local - new) == new;
	if (fits_new && !fits_old)
		time->seconds = local - new;

	/* A date alone is the start of its day, even where the clocks change at midnight. */
	if (!time->has_clock || fits_old != fits_new)
		return NULL;
	if (!fits_old)
		return "the clocks skipped that time in this zone";
	time->doubt = "that time came twice; the earlier was taken";
	return NULL;
}
