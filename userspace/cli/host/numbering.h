/* SPDX-License-Identifier: MIT */
/*
 * Numbering has three stores, and each has one kind of writer:
 *
 *	the request	in the module	root, in request.c; a clone ends it
 *	the seconds	in /var		the keeper, in keeper.c, before each ceiling
 *	the note	in /run		the keeper. Nothing waits for it to be written
 *
 * The files that are declared here reach the world through io.h alone, so a
 * simulation can run them unchanged. docs/design.md defines the terms.
 */
#ifndef CLI_NUMBERING_H
#define CLI_NUMBERING_H

#include "argument.h"

#define NO_NUMBER UINT32_MAX
/* Seconds by which a fresh ceiling is ahead of the clock. */
#define CEILING_LEAD 20
#define NAP_MS 200

/* Why the host has no number, or will soon have none. reason.c words each. */
enum reason {
	REASON_NONE,
	/* These three pass by themselves, within seconds. */
	REASON_AGAIN,
	REASON_SETTLING,
	REASON_CLOCK_NEAR,

	REASON_NOT_LOADED,
	REASON_OLD_MODULE,
	REASON_NOT_ROOT,
	REASON_MODULE_FAILED,
	REASON_NO_KEEPER,

	REASON_NOT_ASKED,
	REASON_SUSPENDED,
	REASON_RANDOM,
	REASON_CLONED,
	REASON_OVERRULED,

	REASON_NO_FILE,
	REASON_BAD_FILE,
	REASON_FILE_RANDOM,

	REASON_CANNOT_LIST,
	REASON_NO_ADDRESS,
	REASON_ADDRESS_GONE,
	REASON_SEVERAL,
	REASON_TOO_HIGH,

	REASON_CLOCK_BEHIND,
	REASON_PAST_2106,
	REASON_DAMAGED,
	REASON_UNREADABLE,
	REASON_CANNOT_SAVE,
};

static inline bool is_passing(enum reason reason)
{
	return reason >= REASON_AGAIN && reason <= REASON_CLOCK_NEAR;
}

/* What root last asked for. */
struct request {
	enum {
		REQUEST_NONE, REQUEST_ACTIVE, REQUEST_SUSPENDED, REQUEST_RANDOM, REQUEST_CLONED
	} state;
	struct argument argument;
	uint64_t asked;		/* the serial when root asked. A retry or a reload keeps it */
	bool forget;
};

/* The module, as of one moment. module/numbering.h explains the members. */
struct module {
	uint64_t serial;
	struct request request;
	bool granted;
	uint32_t clones;

	/* The last number, or NO_NUMBER. It is assigned if and only if there is a ceiling. */
	uint32_t number;
	bool is_parameter;
	enum { END_NONE, END_REQUEST, END_LAPSE, END_REWIND, END_CLONE } end;
	uint32_t served, earliest, ceiling;
};

static inline bool has_number(const struct module *module)
{
	return module->number != NO_NUMBER && module->end == END_NONE;
}

static inline bool holds(const struct module *module, uint32_t number)
{
	return module->ceiling && module->number == number;
}

#define RECORDS_MAX 128

/* For each number, a second that its ids do not pass. A record whose second is 0 is free. */
struct seconds {
	struct record {
		uint32_t number, second;
	} records[RECORDS_MAX];
	uint32_t others;	/* the latest of those that were dropped. It counts for all */
	bool missing;		/* there is no file, as on a new host */
	bool in_place;		/* the file has each record where a store would put it */
};

/* An IPv4 address of this host, in host byte order. None is 0. */
struct address {
	uint32_t address, prefix, device;
	int64_t added;		/* when the interface got it; only ever compared */
	char label[IF_NAMESIZE];
	bool dynamic;		/* it has a finite lifetime, and is not deprecated */
	bool doubtful;		/* the interface is loopback, down, or a bridge to nowhere */
};

struct addresses {
	struct address *at;
	size_t count;
};

/* The address behind the number. */
struct origin {
	struct address address;	/* doubtful only if it has never been proper */
	int64_t newest;		/* the latest @added in the network, when it was last seen */
};

#define RIVALS_MAX 4

/* What the host's addresses in a network come to. */
struct survey {
	struct address own;	/* the origin, if it is there */
	struct origin best;	/* the one to number the host by */
	struct address floating;	/* a proper address that @best outranks */
	struct address rivals[RIVALS_MAX];	/* the first of those that none outranks */
	size_t nr_rivals;
};

/* What a request comes to, with all that a message needs. */
struct verdict {
	enum reason reason;
	struct argument argument;	/* as it was given, or as the file has it */
	bool from_file;
	uint32_t number;	/* or NO_NUMBER */
	uint32_t served;	/* the latest second that it may have served */
	bool new_host;		/* no seconds were ever saved */
	struct survey survey;
	int error;		/* a negative errno */
	struct words fault;	/* what is wrong with a file */
};

/* What the next keeper and the next load of the module must know, and what status shows. */
struct note {
	uint64_t serial;
	struct request request;
	struct verdict verdict;	/* on that request */
	struct argument network;	/* that which @origin is in */
	struct origin origin;
	struct argument keeper_argument;
};

struct keeper {
	struct note note;
	struct argument file;	/* of kind ARGUMENT_NONE until a valid one is read */
	uint64_t file_serial;	/* the request that it was read for */
	struct address settling;
	int64_t settling_since;
};

/* address.c: no I/O */

uint64_t number_of(const struct argument *network, uint32_t address);
enum reason survey_addresses(struct survey *survey, const struct addresses *all,
			     const struct argument *network, const struct origin *origin);

/* seconds.c: no I/O */

struct record *record_for(struct seconds *seconds, uint32_t number);
uint32_t second_of(const struct seconds *seconds, uint32_t number);
uint32_t served_until(const struct module *module, const struct seconds *seconds, uint32_t number);
enum reason check_clock(uint32_t served, int64_t now);

/* judge.c: what the keeper, the command and status all go by. It changes nothing. */

bool recall(struct module *module, const struct note *note);
enum reason look_and_recall(struct module *module);
enum reason find_number(struct verdict *verdict, const struct origin *origin);
enum reason find_afresh(struct verdict *verdict, const struct argument *argument);
enum reason check_seconds(struct verdict *verdict, struct seconds *seconds, bool forget);
enum reason check_request(struct verdict *verdict, struct module *module,
			  const struct request *request, uint32_t clones);
enum reason reason_of_write(struct verdict *verdict, int err);

/* request.c: objectid machine */

enum reason ask_anew(struct verdict *verdict, struct request *request, uint32_t clones);
enum reason ask_again(struct verdict *verdict, struct request *request);
enum reason await_outcome(struct verdict *verdict, const struct request *request);
enum reason suspend(struct verdict *verdict);

/* keeper.c: the caller has the keeper's lock. Each leaves its verdict in the note. */

void keeper_start(struct keeper *keeper);
bool keeper_ask(struct keeper *keeper, const struct argument *argument);
enum reason keeper_round(struct keeper *keeper);
enum reason keeper_stop(struct keeper *keeper);

#endif
