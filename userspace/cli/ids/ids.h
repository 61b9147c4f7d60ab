/* SPDX-License-Identifier: MIT */
/* What the subcommands that work on ids share. */
#ifndef CLI_IDS_H
#define CLI_IDS_H

#include "../cli.h"

/* format.c */

enum format { HEX, RAW, JSON, SHELL, BYTEA, XID, BABBLE, BASE64, TIME };
#define FORMAT_NAMES "hex, raw, json, shell, bytea, xid, babble, base64, time"

enum format format_by_name(const char *name);
void choose_format(const char *name);
/* Returns the one chosen, or ends the program if it cannot be written. */
enum format use_format(void);
/* Without and with the newline, which raw ids never have. */
void put_id(const struct objectid *id);
void print_ids(const struct objectid *ids, size_t count);

/* base64.c */

#define BASE64_LEN 16
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
#define BASE64_URL_DIGITS "-_"	/* in place of the last two */

char *id_to_base64(const struct objectid *id, char *at);
bool id_from_base64(struct objectid *id, struct span text);

/* id.c: like the parsers of times, these return NULL, or why they refuse @text, maybe in @why. */

const char *parse_id(struct objectid *id, struct span text, enum format from, struct words *why);
const char *parse_strict_id(struct objectid *id, struct span text, struct words *why);
/* NULL, or why another id than the one parsed from @text may have been meant. */
const char *doubt_id(struct span text);

/* time.c, which hands a time to number.c or to timestamp.c */

#define NO_SUCH_CLOCK "no such time of day"
#define TOO_EARLY "before 1970, the first year an id can hold"
#define TOO_LATE "past the last second an id can hold, 2106-02-07T06:28:15Z"
#define DAY_NUMBER "a spreadsheet's day number; format the column as YYYY-MM-DD HH:MM:SS, " \
		   "or write @ before seconds"

struct parsed_time {
	int64_t seconds;
	bool fraction;		/* one above zero was dropped */
	const char *doubt;	/* NULL, or why something else may have been meant */
	bool day_number;	/* it is what a spreadsheet makes of a date */
	bool has_clock, has_zone;	/* of a timestamp */
	bool leap_second;	/* it was :60, and @seconds is the one before */
};

/* A doubt may be in @why too. */
const char *parse_time(struct parsed_time *time, struct span text, int64_t now, struct words *why);
int64_t current_second(void);
/* Warns of a doubtful time, and ends the program for a bad one. */
struct parsed_time time_argument(const char *text, int64_t now);

/* number.c */

bool has_exponent(struct span text);
/* If @text has one, points it at the number in plain digits, which are put in @plain. */
const char *expand_exponent(struct parsed_time *time, struct span *text, struct words *plain);
const char *parse_milliseconds(struct parsed_time *time, struct span text);
bool is_number(struct span text);
const char *parse_number(struct parsed_time *time, struct span text, struct words *why);

/* timestamp.c: with no zone of its own, it is read as UTC. */

/* How to read a date that ends in its year. Ends the program if both are set. */
void use_date_order(bool day_first, bool month_first);
const char *parse_timestamp(struct parsed_time *time, struct span text);

/* zone.c */

/* Ends the program if there is no such zone. NULL stands for UTC. */
void use_zone(const char *name);
/* Corrects a timestamp that was read as UTC, and is a time in that zone. */
const char *apply_zone(struct parsed_time *time);

/* escape.c: the longest are 5Cu before the digits, and \U0001f600. */

#define ESCAPE_MARK_MAX 3
#define ESCAPE_DIGITS_MAX 8

bool completes_escape(struct span before, struct span digits);

/* scan.c */

typedef void id_handler(void *context, const struct objectid *ids, size_t count);

size_t scan(struct span text, bool last, id_handler *found, void *context);

/* input.c */

#define LONGEST_LINE 1024
#define NOT_TEXT "a NUL byte, so it is not plain text; pipe it through zcat, xzcat, " \
		 "unzip -p, bsondump or iconv -f UTF-16"

struct line {
	struct span text;	/* if longer than LONGEST_LINE, maybe only the start */
	uint64_t number;
	bool refused, binary;	/* whether any line so far was */
};

/* Returns how much of @piece it used. The rest comes again, with more after it. */
typedef size_t piece_handler(void *context, struct span piece, bool last);
typedef void line_handler(void *context, struct line *line);

void read_pieces(piece_handler *handler, void *context);
/*
 * If @cr_ends_line, a CR alone ends a line too, and any CRs before an LF are part of its ending.
 * Returns an exit status, which is a failure once @handler has refused a line.
 */
int read_input_lines(bool cr_ends_line, line_handler *handler, void *context);
void refuse_line(struct line *line, const char *cause);

/* reader.c */

struct reading {
	enum format from;
	bool scan;
	bool header;
	bool strict;	/* no pasted forms, and no blank lines */
};

/* From @args, or if there are none from standard input. Returns an exit status. */
int read_ids(struct reading how, char **args, int nargs, id_handler *handler, void *context);

#endif /* CLI_IDS_H */
