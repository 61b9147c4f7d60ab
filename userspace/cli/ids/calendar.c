// SPDX-License-Identifier: MIT
/* Dates, year first, with a time of day and a zone. Nothing depends on TZ or the locale. */

#include "take.h"

#define NOT_A_TIME "not a time; write 2025-01-31, 2025-01-31T09:30:00Z, @SECONDS or now-1h"

static int days_in_month(int64_t year, int64_t month)
{
	static const int days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
	bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

	return days[month - 1] + (month == 2 && leap);
}

static int64_t days_before_year(int64_t year)
{
	year--;
	return year * 365 + year / 4 - year / 100 + year / 400;
}

/* 2025-01-31, 2025/1/31, 2025.01.31 or 20250131. This and the next two add to @time. */
static const char *add_date(struct span *text, int64_t *time)
{
	size_t digits = count_digits(*text), width = digits == 8 ? 2 : 1;
	int64_t year, month, day;
	char mark[2] = "";

	if (digits < text->len && text->at[digits] && strchr("-/.", text->at[digits]))
		mark[0] = text->at[digits];
	if (mark[0] && (digits == 1 || digits == 2))
		return "day and month are ambiguous; put the year first, as in 2025-01-31";
	if (digits != (mark[0] ? 4 : 8) || !take_number(text, 4, 4, &year) ||
	    !take(text, mark) || !take_number(text, width, 2, &month) ||
	    !take(text, mark) || !take_number(text, width, 2, &day))
		return NOT_A_TIME;
	if (month < 1 || month > 12)
		return "no such month";
	if (day < 1 || day > days_in_month(year, month))
		return "no such day";

	while (--month)
		day += days_in_month(year, month);
	*time += (days_before_year(year) - days_before_year(1970) + day - 1) * 86400;
	return NULL;
}

/* 9:30, 09:30:15.250 or 093015. */
static const char *add_clock(struct span *text, int64_t *time)
{
	const char *mark = count_digits(*text) > 2 ? "" : ":";
	int64_t hour, minute, second = 0;
	struct span rest;

	if (!take_number(text, 1, 2, &hour) || !take(text, mark) ||
	    !take_number(text, 2, 2, &minute))
		return NOT_A_TIME;
	rest = *text;
	if (take(&rest, mark) && take_number(&rest, 2, 2, &second)) {
		skip_fraction(&rest);
		*text = rest;
	}
	if (hour > 23 || minute > 59 || second > 59)
		return "no such time of day";
	*time += (hour * 60 + minute) * 60 + second;
	return NULL;
}

/* Z, UTC, GMT, +05, +0530 or +05:30. */
static const char *add_zone(struct span *text, int64_t *time)
{
	int64_t hours, minutes = 0;
	bool east = take(text, "+");

	if (!east && !take(text, "-")) {
		if (take(text, "Z") || take(text, "UTC") || take(text, "GMT"))
			return NULL;
		return isalpha((unsigned char)*text->at) ?
			"unknown zone; write 24-hour time, then Z or an offset such as +05:30" :
			NOT_A_TIME;
	}
	if (!take_number(text, 2, 2, &hours) ||
	    ((take(text, ":") || count_digits(*text)) && !take_number(text, 2, 2, &minutes)))
		return NOT_A_TIME;
	if (hours > 23 || minutes > 59)
		return "no such offset from UTC";
	*time += (hours * 60 + minutes) * (east ? -60 : 60);

	/* Go prints both: "+0000 UTC". */
	if (!hours && !minutes)
		take(text, " UTC");
	return NULL;
}

const char *parse_calendar(int64_t *time, struct span text)
{
	const char *cause;

	*time = 0;
	cause = add_date(&text, time);
	if (cause || !text.len)
		return cause;
	if (!take(&text, "T") && !skip_spaces(&text))
		return NOT_A_TIME;
	if (!text.len || count_digits(text))
		cause = add_clock(&text, time);
	skip_spaces(&text);
	if (!cause && text.len)
		cause = add_zone(&text, time);
	return !cause && text.len ? NOT_A_TIME : cause;
}
