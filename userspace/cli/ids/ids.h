/* SPDX-License-Identifier: MIT */
/* What the subcommands that work on ids share. */
#ifndef CLI_IDS_H
#define CLI_IDS_H

#include "../cli.h"

/* format.c */

enum format { HEX, RAW, JSON, SHELL, BYTEA, XID, BABBLE, BASE64, TIME };
#define FORMAT_NAMES "hex, raw, json, shell, bytea, xid, babble, base64, time"

enum format format_by_name(const char *name);
void use_format(enum format format);
/* Without and with the newline, which raw ids never have. */
void put_id(const struct objectid *id);
void print_ids(const struct objectid *ids, size_t count);

/* base64.c */

#define BASE64_LEN 16
#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
#define BASE64_URL_DIGITS "-_"	/* in place of the last two */

char *id_to_base64(const struct objectid *id, char *at);
bool id_from_base64(struct objectid *id, struct span text);

/* id.c, time.c and timestamp.c: a parser returns NULL, or why it refuses @text. */

#define DAY_NUMBER "a spreadsheet's day number; format the column as YYYY-MM-DD HH:MM:SS, " \
		   "or write @ before seconds"

struct parsed_time {
	uint32_t seconds;
	const char *doubt;	/* NULL, or why something else may have been meant */
	bool day_number;	/* it is what a spreadsheet makes of a date */
};

const char *parse_id(struct objectid *id, struct span text, enum format from);
const char *parse_strict_id(struct objectid *id, struct span text);
const char *parse_timestamp(int64_t *time, struct span text);
const char *parse_time(struct parsed_time *parsed, struct span text, int64_t now);
int64_t current_second(void);
/* Warns of a doubtful time, and ends the program for a bad one. */
uint32_t time_argument(const char *text, int64_t now);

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
/* Returns an exit status, which is a failure once @handler has refused a line. */
int read_input_lines(bool cr_ends_line, line_handler *handler, void *context);
void refuse_line(struct line *line, const char *cause);

/* reader.c */

struct reading {
	enum format from;
	bool scan;
	bool strict;	/* no pasted forms, and no blank lines */
};

/* From @args, or if there are none from standard input. Returns an exit status. */
int read_ids(struct reading how, char **args, int nargs, id_handler *handler, void *context);

#endif /* CLI_IDS_H */
