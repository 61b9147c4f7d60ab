/* SPDX-License-Identifier: MIT */
/* What ids/ and host/ share. Neither includes the other. */
#ifndef CLI_H
#define CLI_H

#include "../text/pasted.h"
#include "objectid.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define __printf(string, first) __attribute((format(printf, string, first)))
#define __always_unused __attribute((unused))

#define DEVICE "/dev/objectid"
#define SYSFS "/sys/class/misc/objectid/"
#define EXIT_USAGE 2

/* An option with neither @text nor @parse takes no value. */
struct command_option {
	const char *name;
	char letter;			/* of its short form, if it has one */
	bool *flag;			/* set if the option is given */
	const char **text;		/* gets the value as it is */
	void (*parse)(const char *value);	/* ends the program for a bad one */
};

struct command {
	const char *name;
	int (*run)(char **args, int nargs);	/* returns an exit status */
	const struct command_option *options;	/* ends with an empty one; may be NULL */
	int max_args;
	const char *usage, *summary, *examples;
};

/* A file each, in ids/ */
extern const struct command new_command, convert_command, inspect_command, check_command,
			    range_command, make_command;
/* and in host/. */
extern const struct command machine_command, status_command;

/* options.c */

void declare_options(const struct command_option *options);
/* Gathers the other arguments from argv[1] on, and returns their number. */
int parse_options(int argc, char **argv);
/* The name of an option that was given and is not among @options, or NULL. */
const char *stray_option(const struct command_option *options);
/* Digits alone: decimal, or hex if @hex or after 0x. Returns 0, -EINVAL, or -ERANGE above @max. */
int parse_integer(uint64_t *value, const char *text, bool hex, uint64_t max);
/* Likewise for the value of the option @name, but ends the program for a bad one. */
uint64_t integer_value(const char *name, const char *text, bool hex, uint64_t max);

/* output.c: a failed write ends the program. */

char *out_reserve(size_t len);
void out_commit(const char *end);
__printf(1, 2) void out_printf(const char *fmt, ...);
void out_flush(void);
void out_close(void);
/* Writes @line to standard error, after the output so far. */
void out_error(const char *line);
/* After a failed read or write: if @fd only was not ready, waits and returns true. */
bool wait_if_busy(int fd, short event);

/* message.c: a message may be of any length. */

__printf(1, 2) void complain(const char *fmt, ...);
__printf(2, 3) _Noreturn void die(int status, const char *fmt, ...);
/* The caller frees the result. */
__printf(1, 2) char *text_of(const char *fmt, ...);
struct span span_of(const char *string);

/* The caller's room for a cause that has to be put together. */
struct words {
	char text[512];
};

/* Returns the text of @words, which may also be an argument. */
__printf(2, 3) const char *phrase(struct words *words, const char *fmt, ...);
const char *quote(struct words *words, struct span text);
/* The result lasts to the end of the enclosing block. */
#define quoted(text) quote(&(struct words){ "" }, text)

/* date.c */

#define DAY 86400
#define TIME_SIZE sizeof("2025-01-31T09:30:00+05:30")

char *format_time(char text[TIME_SIZE], int64_t seconds, bool local);

#endif /* CLI_H */
