// SPDX-License-Identifier: MIT
/*
 * objectid machine --keep. Each round compares what root wants with what the host has,
 * and mends the difference. Events only bring the next round forward, so one that is
 * missed does no harm.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "events.h"
#include "hold.h"
#include "state.h"

/* Milliseconds between rounds, and while something is about to happen. */
#define IDLE_MS 5000
#define SOON_MS 250
/* An address's last holder gives its number up within 2 seconds. */
#define SETTLE_MS 5000

/* The bound is renewed when it is this many seconds ahead, and useless at the second. */
#define RENEW_AT 12
#define DROP_AT 2

struct keeper {
	struct start start;	/* cleared once the wish has it */
	uint32_t start_load;
	int64_t bound;		/* as we last saved it */
	uint32_t bound_load, bound_mark;	/* and for which field */
	uint32_t candidate;	/* a new address */
	int64_t candidate_due;
	bool at_start;		/* an address that is there from the start is not new */
	bool dropped;		/* we went random without the lock, so the wish does not say so */
	int timeout;
	char *said;
};

static int64_t uptime_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Logs the field and @cause, which may be NULL, unless they are as before. */
static void report(struct keeper *keeper, const char *cause)
{
	struct machine machine;
	char *text;

	if (read_machine(&machine))
		text = text_of("the machine field is 0x%06x (%s)%s%s", machine.field,
			       machine.source.text, cause ? ": " : "", cause ?: "");
	else
		text = text_of("the module is not loaded");
	if (!keeper->said || strcmp(text, keeper->said) != 0)
		complain("%s", text);
	free(keeper->said);
	keeper->said = text;
}

/* With the same arguments as before, this is a supervisor's restart, and not root asking. */
static const char *record_start(struct keeper *keeper, struct wish *wish)
{
	struct start *start = &keeper->start;
	const char *cause = start->configured ? read_config(&start->choice, CONFIG_FILE) : NULL;
	uint32_t clones = wish->load == keeper->start_load ? start->clones : 0;

	if (cause)
		return because(CONFIG_FILE ": %s", cause);
	if (start->choice.kind != CHOICE_RANDOM && !same_choice(&start->choice, &wish->started)) {
		if (!wants_a_number(wish) || !same_choice(&start->choice, &wish->choice))
			ask_for(wish, &start->choice);
		wish->started = start->choice;
		wish->cloned = wish->clones != clones;
		cause = save_wish(wish);
	}
	if (!cause)
		*start = (struct start){};
	return cause;
}

/* Whether the last holder of an address that is new to us has had time to let go. */
static bool has_settled(struct keeper *keeper, const struct origin *origin, uint32_t address)
{
	if (address == origin->address || (keeper->at_start && !origin->address))
		return true;
	if (address != keeper->candidate) {
		keeper->candidate = address;
		keeper->candidate_due = uptime_ms() + SETTLE_MS;
	}
	return uptime_ms() >= keeper->candidate_due;
}

static const char *try_to_take(struct keeper *keeper, struct wish *wish, uint32_t number)
{
	const char *cause = take(wish, number, false) ?: save_after_taking(wish);
	uint32_t second = served_until(number);

	if (cause != too_early)
		return cause;
	if (lead_of(second) <= IDLE_MS / 1000)
		keeper->timeout = SOON_MS;
	return because("0x%06x has served until %s: waiting for the clock to pass that", number,
		       date_of(second).text);
}

/* @machine is as it was when the round began. */
static bool holds(const struct machine *machine, uint32_t number)
{
	return is_assigned(machine) && machine->field == number;
}

/* Returns @cause, in a copy that outlasts any failure on the way. */
static const char *give_up_for(struct wish *wish, const char *cause)
{
	char *copy = text_of("%s", cause);

	go_random(wish);
	cause = because("%s", copy);
	free(copy);
	return cause;
}

static const char *hold_number(struct keeper *keeper, struct wish *wish,
			       const struct machine *machine, uint32_t number)
{
	if (holds(machine, number))
		return NULL;
	if (is_assigned(machine))
		go_random(wish);
	return try_to_take(keeper, wish, number);
}

static const char *hold_address(struct keeper *keeper, struct wish *wish,
				const struct machine *machine)
{
	struct survey survey;
	const char *cause = survey_addresses(&survey, &wish->choice, &wish->origin);
	const struct address *best = &survey.best, *own = &survey.own;

	if (best->address != keeper->candidate)
		keeper->candidate = 0;
	if (!cause && !has_settled(keeper, &wish->origin, best->address)) {
		keeper->timeout = SOON_MS;
		cause = "waiting for the last holder of a new address to let go";
	}
	if (cause && is_assigned(machine) && !(own->address && holds(machine, own->number)))
		return give_up_for(wish, cause);
	if (cause)
		return cause;

	wish->origin.address = best->address;
	wish->origin.doubtful = best->doubtful;
	cause = hold_number(keeper, wish, machine, best->number);
	if (!cause && best->doubtful)
		cause = because("%s; " DOUBT_REMEDY, doubt_of(best));
	return cause;
}

static const char *follow_wish(struct keeper *keeper, struct wish *wish,
			       const struct machine *machine)
{
	if (wants_a_number(wish) && wish->choice.kind == CHOICE_NETWORK)
		return hold_address(keeper, wish, machine);
	keeper->candidate = 0;
	if (wants_a_number(wish))
		return hold_number(keeper, wish, machine, wish->choice.number);
	if (!wish->cloned)
		return NULL;

	/* A reload has brought machine_id= back, which every clone has. */
	return (comes_from(machine, "parameter") ? go_random(wish) : NULL) ?:
	       "this VM was cloned, so it takes no number until root asks";
}

/* After a step back the bound may be far ahead of all ids, and comes down again. */
static const char *tend_bound(struct keeper *keeper, struct wish *wish)
{
	struct machine machine;
	const char *cause;
	int64_t reach;
	uint32_t mark;

	if (!read_machine(&machine))
		return NULL;
	reach = reach_of(wish, &machine);
	mark = mark_of(machine.field, is_assigned(&machine));
	if (machine.load == keeper->bound_load && mark == keeper->bound_mark &&
	    (!is_assigned(&machine) ||
	     (keeper->bound > reach + RENEW_AT && keeper->bound <= reach + BOUND_LEAD)))
		return NULL;

	cause = renew_bound(wish);
	keeper->bound = reach + BOUND_LEAD;
	keeper->bound_load = cause ? 0 : machine.load;
	keeper->bound_mark = mark;
	return cause;
}

static void save_if_changed(const struct wish *wish)
{
	struct wish saved;

	parse_wish(&saved, WISH_FILE);
	if (memcmp(&saved, wish, sizeof(saved)) != 0 &&
	    (exists(WISH_FILE) || wish->choice.kind != CHOICE_RANDOM))
		save_wish(wish);
}

/* Returns false if the module is not loaded. */
static bool begin_round(struct keeper *keeper, struct wish *wish, struct machine *machine)
{
	if (keeper->dropped) {
		parse_wish(wish, WISH_FILE);
		wish->mark = CHANGING;
		save_wish(wish);
		keeper->dropped = false;
	}
	if (!read_machine(machine))
		return false;
	read_wish(wish, machine);
	return true;
}

/* Keeps a copy of @cause, if there is one, in place of @kept. */
static void prefer(char **kept, const char *cause)
{
	if (!cause)
		return;
	free(*kept);
	*kept = text_of("%s", cause);
}

/* With an @err from state_lock(), nothing can be saved, and no command can take a number. */
static void full_round(struct keeper *keeper, int err)
{
	struct machine machine;
	const char *unsaved;
	char *cause = NULL;
	struct wish wish;

	if (!begin_round(keeper, &wish, &machine)) {
		report(keeper, NULL);
		return;
	}
	prefer(&cause, record_start(keeper, &wish));
	if (!err) {
		prefer(&cause, follow_wish(keeper, &wish, &machine));
		keeper->at_start = false;
	}
	save_if_changed(&wish);

	unsaved = cannot_save(STATE_FILE, err) ?: tend_bound(keeper, &wish);
	prefer(&cause, unsaved);
	if (unsaved && read_machine(&machine) && is_assigned(&machine))
		go_random(&wish);
	report(keeper, cause);
	free(cause);
}

/* While another process has the lock, our number can still be given up. */
static void brief_round(struct keeper *keeper)
{
	struct machine machine;
	struct survey survey;
	struct wish wish;
	uint32_t bound;
	bool unsafe;

	keeper->timeout = SOON_MS;
	parse_wish(&wish, WISH_FILE);
	if (!read_machine(&machine) || machine.load != wish.load || !is_assigned(&machine))
		return;

	/* Halfway through a change, the wish still tells of the number before. */
	if (wish.mark != mark_of(machine.field, true))
		wish = (struct wish){};
	bound = bound_of(machine.field);
	unsafe = bound && bound <= reach_of(&wish, &machine) + DROP_AT;
	if (wish.choice.kind == CHOICE_NETWORK) {
		survey_addresses(&survey, &wish.choice, &wish.origin);
		unsafe |= !survey.own.address;
	}
	if (unsafe && !write_random()) {
		keeper->dropped = true;
		report(keeper, cannot_save(STATE_FILE, -EAGAIN));
	}
}

static void run_round(struct keeper *keeper)
{
	const char *cause = check_writable();
	int err;

	keeper->timeout = IDLE_MS;
	if (cause) {
		report(keeper, cause);
		return;
	}
	err = state_try_lock();
	if (err == -EAGAIN)
		brief_round(keeper);
	else
		full_round(keeper, err);
	state_unlock();
}

/* The wish stays, so that the next keeper takes the number again. */
static int finish(struct keeper *keeper)
{
	struct machine machine;
	const char *cause = NULL;
	struct wish wish;
	int err;

	if (check_writable())
		return EXIT_SUCCESS;
	err = state_lock();
	if (begin_round(keeper, &wish, &machine)) {
		save_if_changed(&wish);
		if (is_assigned(&machine))
			cause = go_random(&wish);
		cause = cause ?: cannot_save(STATE_FILE, err) ?: renew_bound(&wish);
	}
	report(keeper, cause ?: "the keeper has stopped");
	return cause ? EXIT_FAILURE : EXIT_SUCCESS;
}

int keep(const struct start *start)
{
	struct keeper keeper = { .start = *start, .start_load = present_load(), .at_start = true };
	int status;

	open_events();
	do {
		run_round(&keeper);
	} while (await_event(keeper.timeout));
	status = finish(&keeper);
	free(keeper.said);
	return status;
}
