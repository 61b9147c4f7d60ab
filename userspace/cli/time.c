// SPDX-License-Identifier: MIT
/*
 * Times as people write them, year first. What could mean two things is
 * refused, and nothing depends on TZ or the locale.
 */

#include <ctype.h>
#include <string.h>

#include "cli.h"

#define NOT_A_TIME "not a time; write 2025-01-31, 2025-01-31T09:30:00Z or @SECONDS"
#define TOO_EARLY "before 1970, the first year an id can hold"
#define TOO_LATE "past the last second an id can hold, 2106-02-07T06:28:15Z"

/* The take functions move past what they match, and only if they match. */
static bool take(struct span *text, const char *word)
{
	size_t len = strlen(word);

	if (text->len < len || strncasecmp(text->at, word, len) != 0)
		return false;
	text->at += len;
	text->len -= len;
	return true;
}

static size_t count_digits(struct span text)
{
	size_t count = 0;

	while (count < text.len && isdigit((unsigned char)text.at[count]))
		count++;
	return count;
}

/* From @min to @max digits. The value stops growing once it is too large for an id. */
static bool take_number(struct span *text, size_t min, size_t max, int64_t *value)
{
	size_t count = count_digits(*text);

	if (count < min)
		return false;
	*value = 0;
	for (size_t i = 0; i < count && i < max; i++, text->at++, text->len--)
		if (*value <= UINT32_MAX)
			*value = *value * 10 + *text->at - '0';
	return true;
}

/* An id holds whole seconds, so a fraction is dropped. */
static void skip_fraction(struct span *text)
{
	struct span rest = *text;
	int64_t unused;

	if ((take(&rest, ".") || take(&rest, ",")) && take_number(&rest, 1, SIZE_MAX, &unused))
		*text = rest;
}

static bool skip_spaces(struct span *text)
{
	size_t len = text->len;

	*text = objectid_trim(*text);
	return text->len != len;
}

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

static const char *parse_calendar(struct span text, int64_t *time)
{
	const char *cause = add_date(&text, time);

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

/* Why the @digits at @at, which come to @value, are probably not meant as seconds. */
static const char *doubt_seconds(const char *at, int digits, int64_t value, bool marked)
{
	if (value > UINT32_MAX && (digits == 12 || digits == 13))
		return because("looks like milliseconds; in seconds it is @%.*s", digits - 3, at);
	if (value > UINT32_MAX && (digits == 16 || digits == 19))
		return because("looks like %sseconds; in seconds it is @%.10s",
			       digits == 16 ? "micro" : "nano", at);
	if (marked)
		return NULL;
	if (digits == 8 && !parse_calendar((struct span){ at, 8 }, &(int64_t){ 0 }))
		return because("a date or seconds? write %.4s-%.2s-%.2s or @%.8s",
			       at, at + 4, at + 6, at);
	if (digits == 8 || digits == 6 || (digits == 4 && value >= 1970 && value <= 2106))
		return because("a date or seconds? write YYYY-MM-DD or @%.*s", digits, at);
	return NULL;
}

const char *parse_time(uint32_t *seconds, struct span text)
{
	struct span number, rest;
	bool marked, negative;
	const char *cause;
	int64_t time = 0;

	text = objectid_unwrap(text, "date", "date");
	number = text;
	marked = take(&number, "@");
	negative = take(&number, "-");

	/* Without the @, 31.01 is more likely a day than a number with a fraction. */
	rest = number;
	if (take_number(&rest, 1, SIZE_MAX, &time) && (marked || count_digits(number) > 8))
		skip_fraction(&rest);

	if (rest.len || !number.len) {
		time = 0;
		cause = parse_calendar(text, &time);
	} else if (negative) {
		cause = TOO_EARLY;
	} else {
		cause = doubt_seconds(number.at, (int)count_digits(number), time, marked);
	}

	if (cause)
		return cause;
	if (time < 0 || time > UINT32_MAX)
		return time < 0 ? TOO_EARLY : TOO_LATE;
	*seconds = (uint32_t)time;
	return NULL;
}
