// SPDX-License-Identifier: MIT
/*
 * Times as people write them. What could well mean two things is refused, and
 * what is only unlikely to be meant is taken with a warning.
 */

#include <stdio.h>
#include <time.h>

#include "take.h"

#define TOO_EARLY "before 1970, the first year an id can hold"
#define TOO_LATE "past the last second an id can hold, 2106-02-07T06:28:15Z"
#define NOT_RELATIVE "write now, or a whole number of s, m, h or d from it, as in now-90m"

/* What follows "now". A unit is in lower case, because elsewhere M is a month. */
static const char *parse_relative(int64_t *time, struct span text, int64_t now)
{
	static const char units[] = { 's', 'm', 'h', 'd' };
	static const int seconds[] = { 1, 60, 3600, 86400 };
	const char *unit;
	int64_t count;
	bool later;

	*time = now;
	skip_spaces(&text);
	if (!text.len)
		return NULL;
	later = take(&text, "+");
	if (!later && !take(&text, "-"))
		return NOT_RELATIVE;
	skip_spaces(&text);
	if (!take_number(&text, 1, SIZE_MAX, &count) || text.len != 1)
		return NOT_RELATIVE;
	unit = memchr(units, *text.at, sizeof(units));
	if (!unit)
		return NOT_RELATIVE;
	*time += (later ? count : -count) * seconds[unit - units];
	return NULL;
}

static const char *parse_milliseconds(int64_t *time, struct span text)
{
	bool negative = take(&text, "-");
	size_t digits = count_digits(text);
	struct span rest = { text.at + digits, text.len - digits };

	if (starts_with_any(rest, "."))
		skip_fraction(&rest);
	if (!digits || rest.len)
		return "not a whole number of milliseconds";
	*time = 0;
	if (digits > 3)
		take_number(&text, 1, digits - 3, time);
	return negative ? TOO_EARLY : NULL;
}

/*
 * Whether @before leads up to the bare argument of Date(), ISODate() or $date.
 * Other calls, such as datetime.fromtimestamp(), may count seconds.
 */
static bool opens_date(struct span before)
{
	size_t end;

	before = objectid_trim(before);
	if (!before.len || !strchr("(:", before.at[before.len - 1]))
		return false;
	while (before.len && !isalpha((unsigned char)before.at[before.len - 1]))
		before.len--;
	for (end = before.len; before.len; before.len--)
		if (!isalpha((unsigned char)before.at[before.len - 1]) &&
		    before.at[before.len - 1] != '_')
			break;
	before = (struct span){ before.at + before.len, end - before.len };
	return take_word(&before, "Date") || take_word(&before, "ISODate");
}

/* Digits such as 202401122253 with their marks put in, or NULL if that makes no time. */
static const char *as_calendar(const char *at, int digits)
{
	static char text[sizeof("2024-01-12T22:53:07")];
	int64_t time;

	if (digits != 10 && digits != 12 && digits != 14 && digits != 17)
		return NULL;
	snprintf(text, sizeof(text), "%.4s-%.2s-%.2s", at, at + 4, at + 6);
	snprintf(text + 10, sizeof(text) - 10, "T%.2s:%.2s:%.2s", at + 8,
		 digits > 10 ? at + 10 : "00", digits > 12 ? at + 12 : "00");
	return parse_timestamp(&time, span_of(text)) || time < 0 || time > UINT32_MAX ? NULL : text;
}

/* Why the @digits at @at, which come to @value, cannot be taken for seconds. */
static const char *why_not_seconds(const char *at, int digits, int64_t value, bool marked)
{
	const char *calendar = value > UINT32_MAX ? as_calendar(at, digits) : NULL;

	if (calendar)
		return because("looks like a date and time; write %s", calendar);
	if (value > UINT32_MAX && (digits == 12 || digits == 13))
		return because("looks like milliseconds; in seconds it is @%.*s", digits - 3, at);
	if (value > UINT32_MAX && (digits == 16 || digits == 19))
		return because("looks like %sseconds; in seconds it is @%.10s",
			       digits == 16 ? "micro" : "nano", at);
	if (marked)
		return NULL;
	if (digits == 8 && !parse_timestamp(&(int64_t){ 0 }, (struct span){ at, 8 }))
		return because("a date or seconds? write %.4s-%.2s-%.2s or @%.8s",
			       at, at + 4, at + 6, at);
	if (digits == 8 || digits == 6 || (digits == 4 && value >= 1970 && value <= 2106))
		return because("a date or seconds? write YYYY-MM-DD or @%.*s", digits, at);
	return NULL;
}

/* Seconds with no @ that may be a year, a spreadsheet's day, or a date and an hour. */
static const char *doubt_seconds(const char *at, int digits, int64_t value)
{
	/* This runs for each row of a backfill, and the dates among ten digits start here. */
	bool dated = value >= 1970010100 && as_calendar(at, digits);
	char text[TIME_SIZE];

	if (!dated && (!value || value >= 100000000))
		return NULL;
	format_time(text, value, false);
	return because("taken as seconds, which is %s; write a date as YYYY-MM-DD, or @%.*s",
		       text, digits, at);
}

/* Too large for seconds. Twelve digits that start with a year may be a date and a time. */
static bool is_milliseconds(const char *at, int digits)
{
	return *at != '0' &&
	       (digits == 13 ||
		(digits == 12 && (memcmp(at, "1970", 4) < 0 || memcmp(at, "2106", 4) > 0)));
}

static const char *parse_absolute(int64_t *time, struct parsed_time *parsed, struct span text)
{
	struct span number = text, rest;
	bool marked = take(&number, "@");
	bool negative = take(&number, "-");
	int digits = (int)count_digits(number);
	const char *cause;

	/* Without the @, 31.01 is more likely a day than a number with a fraction. */
	rest = number;
	if (take_number(&rest, 1, SIZE_MAX, time) && (marked || digits > 8 || digits == 5))
		skip_fraction(&rest);

	if (has_exponent(number))
		return "an exponent, as when a spreadsheet has rounded the number; export it as plain digits";
	if (rest.len || !number.len)
		return parse_timestamp(time, text);
	if (negative)
		return TOO_EARLY;
	if (!marked && is_milliseconds(number.at, digits))
		return parse_milliseconds(time, (struct span){ number.at, digits });

	/* Spreadsheets count days from 1900, which makes five digits from 1927 to 2173. */
	parsed->day_number = !marked && digits == 5;
	if (parsed->day_number && number.len > 5)
		return DAY_NUMBER;
	cause = why_not_seconds(number.at, digits, *time, marked);
	if (!cause && !marked)
		parsed->doubt = doubt_seconds(number.at, digits, *time);
	return cause;
}

const char *parse_time(struct parsed_time *parsed, struct span text, int64_t now)
{
	struct span inner = objectid_unwrap(text, "date", "date"), number = inner;
	struct span before = { text.at, inner.at - text.at };
	const char *cause;
	int64_t time = 0;

	if (memmem(before.at, before.len, "$date", strlen("$date")))
		number = objectid_unwrap(inner, "numberlong", "numberlong");

	*parsed = (struct parsed_time){ 0 };
	if (number.at != inner.at)
		cause = parse_milliseconds(&time, number);
	else if (opens_date(before) && !parse_milliseconds(&time, inner))
		cause = NULL;
	else if (take(&inner, "now"))
		cause = parse_relative(&time, inner, now);
	else
		cause = parse_absolute(&time, parsed, inner);

	if (cause)
		return cause;
	if (time < 0 || time > UINT32_MAX)
		return time < 0 ? TOO_EARLY : TOO_LATE;
	parsed->seconds = (uint32_t)time;
	return NULL;
}

/* time() can lag behind the clock that date reads. */
int64_t current_second(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec;
}

uint32_t time_argument(const char *text, int64_t now)
{
	struct parsed_time time;
	const char *cause = parse_time(&time, span_of(text), now);

	if (cause)
		die(EXIT_USAGE, "time %s: %s", quoted(span_of(text)), cause);
	if (time.doubt)
		complain("warning: time %s: %s", quoted(span_of(text)), time.doubt);
	return time.seconds;
}
