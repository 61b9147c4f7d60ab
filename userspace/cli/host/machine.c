// SPDX-License-Identifier: MIT
/* objectid machine: its arguments, and what root's commands do. */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../cli.h"
#include "../fault.h"
#include "hold.h"
#include "state.h"
#include "turn.h"

/* A number whose latest second is at most this far ahead is worth waiting for. */
#define PATIENCE (BOUND_LEAD + 5)
#define NAPS_A_SECOND 5

#define ASK_BY_HAND "if the number is its own, use objectid machine --configured"
#define OVERRULED "since the first try, this VM was cloned or root has chosen otherwise: " ASK_BY_HAND

static struct {
	const char *interface, *clones;
	bool configured, forget, keep, retry;
} opts;

static const struct command_option options[] = {
	{ "interface", .text = &opts.interface },
	{ "configured", .flag = &opts.configured },
	{ "forget", .flag = &opts.forget },
	{ "keep", .flag = &opts.keep },
	{ "retry", .flag = &opts.retry },
	{ "clones", .text = &opts.clones },
	{}
};

static struct machine present(void)
{
	struct machine machine;
	struct objectid id;
	int err;

	if (read_machine(&machine))
		return machine;
	unsetenv("OBJECTID_FALLBACK");
	err = objectid_generate(&id);
	if (err)
		die_of(device_fault(-err));
	die(EXIT_FAILURE, SYSFS " is not visible here; run this on the host");
}

/* Ends the program if there is a @cause. */
static void refuse(const char *cause)
{
	struct machine machine;

	if (!cause)
		return;
	machine = present();
	die(EXIT_FAILURE, "%s; the machine field is 0x%06x (%s)", cause, machine.field,
	    machine.source.text);
}

/* The keeper may have taken the number again before the lock was ours. */
static const char *wish_for_nothing(void)
{
	struct machine machine;
	struct wish wish;
	bool loaded = read_machine(&machine);

	if (!exists(WISH_FILE))
		return NULL;
	if (loaded)
		read_wish(&wish, &machine);
	else
		parse_wish(&wish, WISH_FILE);
	ask_for(&wish, &(struct choice){ .kind = CHOICE_RANDOM });
	return loaded && is_assigned(&machine) ? go_random(&wish) : save_wish(&wish);
}

static void renounce(bool save)
{
	int err;

	if (!save && !exists(WISH_FILE))
		return;
	err = state_lock();
	refuse(wish_for_nothing());
	if (save)
		refuse(cannot_save(STATE_FILE, err) ?: save_seconds(&(struct wish){}));
}

static void draw_random(void)
{
	struct machine old = present();

	refuse(check_writable() ?: write_random());
	end_turn(opts.configured);
	renounce(!comes_from(&old, "random"));
}

/* For every shutdown, so it leaves alone a host that never took a number. */
static void give_up(void)
{
	struct machine machine;

	end_turn(false);
	if (!read_machine(&machine) || module_is_old()) {
		if (!access(WISH_DIR, W_OK))
			renounce(false);
	} else if (is_assigned(&machine)) {
		draw_random();
	} else if (exists(STATE_FILE) || exists(WISH_FILE)) {
		/* A clone, or a write to sysfs, may have given the number up. */
		refuse(check_writable());
		renounce(exists(STATE_FILE));
	}
}

/* Under the lock. A refusal leaves the earlier wish standing. */
static const char *try_to_take(const struct start *start, const struct address *from, bool first)
{
	struct machine machine = present();
	struct wish old, wish;
	const char *cause;

	if (machine.clones != start->clones)
		return was_cloned;
	read_wish(&old, &machine);
	/* Whatever starts the unit in a clone, it is not root asking. */
	if (opts.retry && (old.cloned || !is_our_turn()))
		return old.cloned ? "this VM was cloned: " ASK_BY_HAND : OVERRULED;
	if (!first && !is_our_turn())
		return "a later command has changed the machine field";
	if (opts.forget && first) {
		/* The floor of a number that was taken on a wild clock shows only in an id. */
		objectid_generate(&(struct objectid){});
		refuse(forget(&old, from->number));
	}

	wish = old;
	ask_for(&wish, &start->choice);
	wish.origin.address = from->address;
	wish.origin.doubtful = from->doubtful;
	cause = take(&wish, from->number, opts.forget);
	if (!cause) {
		end_turn(opts.configured);
		return save_after_taking(&wish);
	}

	old.mark = wish.mark;
	return (exists(WISH_FILE) ? save_wish(&old) : NULL) ?: cause;
}

/* Returns NULL, or too_early. */
static const char *choose_and_take(const struct start *start, struct address *from, bool first)
{
	struct survey survey = { .best.number = start->choice.number };
	struct machine machine;
	const char *cause;

	if (start->choice.kind == CHOICE_NETWORK)
		refuse(survey_addresses(&survey, &start->choice, &(struct origin){}));
	*from = survey.best;

	/* Whoever cannot change the field may still ask for the number that it is. */
	machine = present();
	cause = check_writable();
	if (cause && has_number(&machine, from->number) && !opts.forget &&
	    (!opts.configured || module_is_old()))
		return NULL;

	cause = cause ?: cannot_save(STATE_FILE, state_lock()) ?: try_to_take(start, from, first);
	state_unlock();
	if (cause != too_early)
		refuse(cause);
	return cause;
}

/* It naps without the lock, and chooses anew each time, as the address may have gone. */
static void take_patiently(const struct start *start)
{
	struct address from;

	for (int naps = 0; choose_and_take(start, &from, !naps); naps++) {
		uint32_t second = opts.forget ? recorded(from.number) : served_until(from.number);
		int64_t lead = lead_of(second);

		if (lead > PATIENCE || naps > (PATIENCE + 3) * NAPS_A_SECOND)
			refuse(because("0x%06x has served until %s, and the clock is %" PRId64 " s behind that: set the clock or wait, or after a wild step add --forget",
				       from.number, date_of(second).text, lead));
		if (!naps && lead > 2)
			complain("0x%06x may have served until %s: waiting %" PRId64 " s for the clock",
				 from.number, date_of(second).text, lead);
		usleep(1000000 / NAPS_A_SECOND);
	}
	if (from.doubtful)
		complain("warning: %s; " DOUBT_REMEDY, doubt_of(&from));
}

/* Ends the program for bad usage. Leaves the configuration file unread. */
static struct start parse_arguments(const char *argument, bool giving_up)
{
	struct start start = { .configured = opts.configured };
	const char *cause = NULL;
	struct machine machine;
	bool numbered;

	/* First, so that a clone shows which comes at any time after the choice. */
	read_machine(&machine);
	start.clones = opts.clones ? integer_value("clones", opts.clones, false, UINT32_MAX) :
				     machine.clones;

	if (opts.configured && (argument || opts.interface))
		cause = "--configured takes its arguments from " CONFIG_FILE " alone";
	else if (argument && !giving_up)
		cause = parse_choice(&start.choice, argument, opts.interface);
	else if (opts.interface)
		cause = "--interface goes only with a network";
	if (cause)
		die(EXIT_USAGE, "%s", cause);

	numbered = opts.configured || start.choice.kind != CHOICE_RANDOM;
	if (!numbered && (opts.forget || opts.clones))
		die(EXIT_USAGE, "--%s needs a number, a network or --configured",
		    opts.forget ? "forget" : "clones");
	if (opts.retry && (!opts.configured || opts.keep))
		die(EXIT_USAGE, "--retry goes only with --configured");
	if (opts.keep && (opts.forget || (argument && !numbered)))
		die(EXIT_USAGE, "--keep goes with none of random, give-up and --forget");
	return start;
}

static int run(char **args, int nargs)
{
	bool giving_up = nargs && !strcmp(args[0], "give-up");
	struct start start = parse_arguments(nargs ? args[0] : NULL, giving_up);
	struct machine machine;
	const char *cause;

	/* Any user's objectid status reads our files, and only root may write them. */
	umask(022);
	if (opts.keep) {
		if (present_load() && !module_is_old())
			refuse(check_writable());
		return keep(&start);
	}
	if (giving_up) {
		give_up();
		return EXIT_SUCCESS;
	}

	if (opts.configured || start.choice.kind != CHOICE_RANDOM)
		begin_turn(start.clones, opts.retry);
	if (opts.retry && !is_our_turn())
		refuse(OVERRULED);
	cause = opts.configured ? read_config(&start.choice, CONFIG_FILE) : NULL;
	if (cause)
		die(EXIT_FAILURE, CONFIG_FILE ": %s", cause);
	if (start.choice.kind != CHOICE_RANDOM)
		take_patiently(&start);
	else if (nargs || opts.configured)
		draw_random();
	if (opts.retry)
		end_retries();

	machine = present();
	out_printf("0x%06x %s\n", machine.field, machine.source.text);
	return EXIT_SUCCESS;
}

const struct command machine_command = {
	.name = "machine",
	.run = run,
	.options = options,
	.max_args = 1,
	.usage = "machine [--interface NAME] [--configured] [--forget] [--keep] [--retry] [--clones COUNT] [random | give-up | NUMBER | NETWORK[+OFFSET]]",
	.summary = "Show this host's machine field, or change it while programs run.\n"
		   "      With --keep, stay and hold the number for as long as that is safe.",
	.examples = "  objectid machine 10.20.0.0/16+0x10000\n",
};
