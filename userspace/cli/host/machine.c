// SPDX-License-Identifier: MIT
/*
 * objectid machine. A number must never serve a second twice, so it is taken
 * only if its past seconds are known and its coming ones can be saved. Going
 * random is always safe, so nothing on the disk can prevent that.
 */

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "choice.h"
#include "../cli.h"
#include "../fault.h"
#include "served.h"
#include "state.h"
#include "sysfs.h"

/* A number that was given up just now is worth waiting for, this many seconds. */
#define PATIENCE 2
#define NAPS_A_SECOND 10

static struct {
	const char *interface;
	bool configured, forget;
} opts;

static const struct command_option options[] = {
	{ "interface", .text = &opts.interface },
	{ "configured", .flag = &opts.configured },
	{ "forget", .flag = &opts.forget },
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

static const char *explain(int err)
{
	switch (err) {
	case 0:
		return NULL;
	case -EACCES:
	case -EPERM:
	case -EROFS:
		return "only root on the host, outside any container, can change the machine field";
	case -ECANCELED:
		return "this VM was cloned meanwhile: check that the number is its own, and try again";
	case -EOVERFLOW:
		return "the clock is past 2106, the last year an id can hold: set the clock";
	default:
		return because("cannot change the machine field: %s", strerror(-err));
	}
}

/* So that these two causes are named before any that the disk might give. */
static void need_a_writable_field(void)
{
	int err;

	if (module_is_old())
		refuse("the loaded module is too old to change its machine field: reboot, or reload it");
	err = access(SYSFS "machine_id", W_OK) ? -errno : 0;
	refuse(explain(err));
}

static void write_random(void)
{
	refuse(explain(write_attribute(SYSFS "machine_id", "random")));
}

static void restore_and_save(void)
{
	refuse(state_restore(false));
	refuse(state_save());
}

static void go_random(void)
{
	struct machine old = present();

	need_a_writable_field();
	write_random();
	if (!comes_from(&old, "random"))
		restore_and_save();
}

/* For every shutdown, so it leaves alone a host that never took a number. */
static void give_up(void)
{
	struct machine machine;

	if (!read_machine(&machine) || module_is_old())
		return;
	if (comes_from(&machine, "assigned")) {
		go_random();
	} else if (state_exists()) {
		/* A clone, or a write to sysfs, may have given the number up. */
		need_a_writable_field();
		restore_and_save();
	}
}

static void forget(uint32_t number)
{
	struct machine machine = present();
	uint32_t second = strtoul(read_word(SYSFS "latest").text, NULL, 10);

	/* The module holds a field's seconds for as long as it is in effect. */
	if (machine.field == number &&
	    (lead_of(second) > PATIENCE || lead_of(served_until(number)) > PATIENCE))
		write_random();

	second = served_until(number);
	if (lead_of(second) <= PATIENCE)
		return;
	refuse(explain(forget_served(number)));
	complain("forgot that 0x%06x has served until %s: its ids may repeat when the clock gets there",
		 number, date_of(second).text);
}

static const char *write_number(uint32_t number)
{
	uint32_t second = 0;
	char text[16];

	snprintf(text, sizeof(text), "0x%06x", number);
	for (int naps = 0; naps <= (PATIENCE + 2) * NAPS_A_SECOND; naps++) {
		int err;

		/* The module logs each refusal, so it is asked only if there is hope. */
		second = served_until(number);
		if (lead_of(second) < 0 || lead_of(second) > PATIENCE) {
			err = write_attribute(SYSFS "machine_id", text);
			if (err != -EBUSY)
				return explain(err);
			second = served_until(number);
			if (lead_of(second) > PATIENCE)
				break;
		}
		usleep(1000000 / NAPS_A_SECOND);
	}
	return because("%s has served until %s, and the clock is %" PRId64 " s behind that: set the clock or wait, or after a wild step add --forget",
		       text, date_of(second).text, lead_of(second));
}

static void take(uint32_t number)
{
	struct machine old = present();
	bool first = !state_exists();

	if (has_number(&old, number) && !opts.forget && (!opts.configured || module_is_old()))
		return;
	need_a_writable_field();

	/* machine_id= knows no saved second. Taken anew, the number is held to it. */
	if (old.field == number && !comes_from(&old, "assigned") && opts.configured)
		write_random();

	refuse(state_restore(opts.forget));
	if (opts.forget)
		forget(number);
	refuse(state_save());
	if (first)
		complain(STATE_FILE " was missing, as on a new host: only the clock keeps 0x%06x from repeating an earlier boot's ids",
			 number);

	refuse(write_number(number));
	/* The field that it replaced may have been a number too. */
	refuse(state_save());
}

static struct choice choose(const char *argument)
{
	struct choice choice;
	const char *cause;

	if (opts.configured) {
		if (argument || opts.interface)
			die(EXIT_USAGE, "--configured takes its arguments from " CONFIG_FILE " alone");
		cause = read_config(&choice);
		if (cause)
			die(EXIT_FAILURE, CONFIG_FILE ": %s", cause);
		return choice;
	}

	cause = parse_choice(&choice, argument, opts.interface);
	if (cause)
		die(EXIT_USAGE, "%s", cause);
	if (choice.kind == CHOICE_RANDOM && opts.forget)
		die(EXIT_USAGE, "--forget needs a number, a network or --configured");
	return choice;
}

static void change(const char *argument)
{
	struct choice choice = choose(argument);
	uint32_t number = choice.number;

	if (choice.kind == CHOICE_NETWORK)
		refuse(network_number(&choice, &number));
	if (choice.kind == CHOICE_RANDOM)
		go_random();
	else
		take(number);
}

static int run(char **args, int nargs)
{
	bool giving_up = nargs && !strcmp(args[0], "give-up");
	struct machine machine;

	if (opts.configured || (nargs && !giving_up)) {
		change(nargs ? args[0] : NULL);
	} else if (opts.interface) {
		die(EXIT_USAGE, "--interface goes only with a network");
	} else if (opts.forget) {
		die(EXIT_USAGE, "--forget needs a number, a network or --configured");
	} else if (giving_up) {
		give_up();
		return EXIT_SUCCESS;
	}

	machine = present();
	out_printf("0x%06x %s\n", machine.field, machine.source.text);
	return EXIT_SUCCESS;
}

const struct command machine_command = {
	.name = "machine",
	.run = run,
	.options = options,
	.max_args = 1,
	.usage = "machine [--interface NAME] [--configured] [--forget] [random | give-up | NUMBER | NETWORK[+OFFSET]]",
	.summary = "Show this host's machine field, or change it while programs run.",
	.examples = "  objectid machine 10.20.0.0/16+0x10000\n",
};
