// SPDX-License-Identifier: MIT
/* objectid machine: from its arguments to a request, and from the outcome to its output. */

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../fault.h"
#include "host.h"

static struct {
	const char *interface, *clones;
	bool configured, forget, keep, retry, dry_run, wait;
} opts;

static const struct command_option options[] = {
	{ "interface", .text = &opts.interface },
	{ "configured", .flag = &opts.configured },
	{ "forget", .flag = &opts.forget },
	{ "keep", .flag = &opts.keep },
	{ "retry", .flag = &opts.retry },
	{ "clones", .text = &opts.clones },
	{ "dry-run", .flag = &opts.dry_run },
	{ "wait", .flag = &opts.wait },
	{}
};

static bool names_number(const struct argument *argument)
{
	return argument->kind != ARGUMENT_NONE && argument->kind != ARGUMENT_RANDOM;
}

/* Ends the program for bad usage. give-up has no argument. */
static struct argument parse_arguments(const char *text)
{
	struct argument argument = { .kind = opts.configured ? ARGUMENT_FILE : ARGUMENT_NONE };
	const char *cause = NULL;
	struct words why;

	if (opts.configured && (text || opts.interface))
		cause = "--configured takes its arguments from " CONFIG_FILE " alone";
	else if (text && strcmp(text, "give-up") != 0)
		cause = parse_argument(&argument, text, opts.interface, &why);
	else if (opts.interface)
		cause = "--interface goes only with a network";
	if (cause)
		die(EXIT_USAGE, "%s", cause);

	if (!names_number(&argument) && (opts.forget || opts.clones || opts.dry_run))
		die(EXIT_USAGE, "--%s needs a number, a network or --configured",
		    opts.forget ? "forget" : opts.clones ? "clones" : "dry-run");
	if (opts.retry && (!opts.configured || opts.keep || opts.forget || opts.dry_run))
		die(EXIT_USAGE, "--retry goes only with --configured");
	if (opts.keep && (opts.forget || opts.dry_run || (text && !names_number(&argument))))
		die(EXIT_USAGE, "--keep goes with none of random, give-up, --forget and --dry-run");
	if (opts.wait && (text || opts.configured || opts.keep))
		die(EXIT_USAGE, "--wait takes no other argument");
	return argument;
}

static struct field require_field(void)
{
	struct field field = read_field();
	int err;

	if (*field.source.text)
		return field;
	err = probe_device();
	if (err)
		die_of(device_fault(-err));
	die(EXIT_FAILURE, SYSFS " is not visible here; run this on the host");
}

static int print_field(void)
{
	struct field field = require_field();

	out_printf("%s %s\n", field.id.text, field.source.text);
	return EXIT_SUCCESS;
}

/* Ends the program if there is a reason. */
static void refuse(enum reason reason, const struct verdict *verdict)
{
	struct field field;

	if (!reason)
		return;
	field = require_field();
	die(EXIT_FAILURE, "%s; the machine field is %s (%s)", trouble_text(explain(reason, verdict)),
	    field.id.text, field.source.text);
}

/* Before anything is started or asked. Without the module there is nothing to judge by. */
static void require_root(void)
{
	if (exists(SYSFS "machine_id") && access(SYSFS "machine_id", W_OK))
		refuse(REASON_NOT_ROOT, &(struct verdict){});
}

static int wait_for_number(void)
{
	for (bool said = false;; said = true, nap()) {
		/* The module may be yet to load, but a sandbox without sysfs would wait for ever. */
		struct field field = exists(SYSFS) || probe_device() ? read_field() : require_field();

		if (*field.source.text && strcmp(field.source.text, "random") != 0) {
			out_printf("%s %s\n", field.id.text, field.source.text);
			return EXIT_SUCCESS;
		}
		if (!said)
			complain("waiting for this host's number; objectid status says why it has none");
	}
}

/* If a keeper has left a note and gone, stands in for it, or a reload would revive its request. */
static void update_note(void)
{
	struct keeper keeper;

	if (keeper_is_running() || !exists(RUN_DIR) || lock_keeper())
		return;
	keeper_start(&keeper);
	keeper_stop(&keeper);
}

static int go_random(void)
{
	struct verdict verdict = {};

	refuse(reason_of_write(&verdict, module_random()), &verdict);
	update_note();
	return print_field();
}

static int give_up(void)
{
	struct verdict verdict = {};
	enum reason reason = suspend(&verdict);

	if (reason == REASON_OLD_MODULE)
		reason = strcmp(read_field().source.text, "assigned") ?
			 REASON_NONE : reason_of_write(&verdict, module_random());
	if (reason != REASON_NOT_LOADED)
		refuse(reason, &verdict);
	update_note();
	return EXIT_SUCCESS;
}

static void warn_of_verdict(const struct verdict *verdict, const char *waiting)
{
	if (verdict->reason == REASON_FILE_RANDOM)
		return;
	warn_of_number(verdict);
	if (is_passing(verdict->reason))
		complain("%s: %s", waiting, explain(verdict->reason, verdict).cause.text);
}

static int dry_run(const struct request *request, uint32_t clones)
{
	struct verdict verdict = { .argument = request->argument };
	struct module module;

	refuse(check_request(&verdict, &module, request, clones), &verdict);
	verdict.new_host = false;
	warn_of_verdict(&verdict, "it would wait");
	if (verdict.number == NO_NUMBER)
		out_printf("random\n");
	else
		out_printf("0x%06x\n", verdict.number);
	return EXIT_SUCCESS;
}

static int ask(struct request *request, uint32_t clones)
{
	struct verdict verdict = { .argument = request->argument };
	enum reason reason;

	refuse(ask_anew(&verdict, request, clones), &verdict);
	warn_of_verdict(&verdict, "waiting");
	if (request->forget && verdict.served > wall_clock())
		complain("forgetting that 0x%06x may have served until %s: its ids may repeat when the clock gets there",
			 verdict.number, dated(verdict.served).text);

	reason = await_outcome(&verdict, request);
	if (reason != REASON_FILE_RANDOM)
		refuse(reason, &verdict);
	return print_field();
}

/* With no file there is nothing to try again, so that is no failure. */
static int retry(uint32_t clones, uint32_t clones_now)
{
	struct verdict verdict = { .from_file = true };
	struct request request;
	enum reason reason = clones != clones_now ? REASON_CLONED :
			     ask_again(&verdict, &request) ?: await_outcome(&verdict, &request);

	if (reason == REASON_NO_FILE) {
		complain("there is no " CONFIG_FILE ", so no number is taken");
		return EXIT_SUCCESS;
	}
	if (reason != REASON_FILE_RANDOM)
		refuse(reason, &verdict);
	return print_field();
}

static int run(char **args, int nargs)
{
	struct request request = {
		.argument = parse_arguments(nargs ? args[0] : NULL), .forget = opts.forget
	};
	struct module module;
	uint32_t clones;

	if (opts.wait)
		return wait_for_number();
	if (!nargs && !opts.configured && !opts.keep)
		return print_field();

	module_look(&module);
	clones = opts.clones ? integer_value("clones", opts.clones, false, UINT32_MAX) : module.clones;
	if (opts.dry_run)
		return dry_run(&request, clones);

	/* Any user's objectid status reads our files, and only root may write them. */
	umask(022);
	require_root();
	if (opts.keep)
		return run_keeper(names_number(&request.argument) && clones == module.clones ?
				  &request.argument : NULL);
	if (opts.retry)
		return retry(clones, module.clones);
	if (names_number(&request.argument))
		return ask(&request, clones);
	return request.argument.kind == ARGUMENT_RANDOM ? go_random() : give_up();
}

const struct command machine_command = {
	.name = "machine",
	.run = run,
	.options = options,
	.max_args = 1,
	.usage = "machine [--interface NAME] [--configured] [--forget] [--keep] [--retry] [--clones COUNT] [--dry-run] [--wait] [random | give-up | NUMBER | NETWORK[+OFFSET]]",
	.summary = "Show this host's machine field, or change it while programs run.\n"
		   "      With --keep, stay and hold the number for as long as that is safe.\n"
		   "      With --wait, wait until the host has a number.",
	.examples = "  objectid machine 10.20.0.0/16+0x10000\n",
};
