// SPDX-License-Identifier: MIT
/* The module's memory of the fields that it has given up. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../cli.h"
#include "lines.h"
#include "served.h"
#include "sysfs.h"

bool parse_record(struct record *record, const char *line)
{
	char field[7], second[11];
	int len = 0;

	if (sscanf(line, "others %10[0-9]%n", second, &len) == 1)
		record->field = OTHERS;
	else if (sscanf(line, "0x%6[0-9a-f]%*[ \t]%10[0-9]%n", field, second, &len) == 2)
		record->field = strtoul(field, NULL, 16);
	else
		return false;
	record->second = strtoul(second, NULL, 10);
	return !line[len] && strtoull(second, NULL, 10) <= UINT32_MAX;
}

int write_record(struct record record)
{
	char line[32];

	if (record.field == OTHERS)
		snprintf(line, sizeof(line), "others %u\n", record.second);
	else
		snprintf(line, sizeof(line), "0x%06x %u\n", record.field, record.second);
	return write_attribute(SYSFS "served", line);
}

uint32_t recorded(uint32_t field)
{
	struct record record;
	struct lines lines;
	const char *line;

	if (read_lines(&lines, SYSFS "served"))
		return 0;
	while ((line = next_line(&lines)))
		if (parse_record(&record, line) && record.field == field)
			return record.second;
	return 0;
}

uint32_t served_until(uint32_t number)
{
	uint32_t own = recorded(number), others = recorded(OTHERS);

	return own > others ? own : others;
}

int64_t module_clock(void)
{
	struct timespec time;

	clock_gettime(CLOCK_REALTIME_COARSE, &time);
	return time.tv_sec;
}

int64_t lead_of(uint32_t second)
{
	return (int64_t)second - module_clock();
}

int lower_record(struct record record)
{
	return write_record((struct record){ record.field, 0 }) ?: write_record(record);
}

struct date date_of(uint32_t second)
{
	struct date date;

	format_time(date.text, second, false);
	return date;
}
