// SPDX-License-Identifier: MIT
/* The one form in which the command prints a time. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli.h"

_Static_assert(sizeof(time_t) >= 8, "an id's time goes on past 2038");

/* Even gmtime() obeys a TZ that counts leap seconds, so it gives only the date, as at noon. */
static struct tm *split_time(time_t time, struct tm *tm)
{
	int of_day = (int)(time % DAY + DAY) % DAY;
	time_t noon = time - of_day + DAY / 2;

	gmtime_r(&noon, tm);
	tm->tm_hour = of_day / 3600;
	tm->tm_min = of_day / 60 % 60;
	tm->tm_sec = of_day % 60;
	return tm;
}

/* RFC 3339, which has offsets in whole minutes only. Returns the end of the text. */
char *format_time(char text[TIME_SIZE], int64_t seconds, bool local)
{
	time_t time = seconds;
	long east = 0;
	struct tm tm;
	size_t len;

	if (local && localtime_r(&time, &tm))
		east = tm.tm_gmtoff / 60;
	time += (time_t)east * 60;
	len = strftime(text, TIME_SIZE, "%Y-%m-%dT%H:%M:%S", split_time(time, &tm));
	if (!local)
		return stpcpy(text + len, "Z");
	return text + len + snprintf(text + len, TIME_SIZE - len, "%c%02ld:%02ld",
				     east < 0 ? '-' : '+', labs(east) / 60, labs(east) % 60);
}
