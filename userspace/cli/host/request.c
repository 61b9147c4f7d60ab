// SPDX-License-Identifier: MIT
/*
 * What objectid machine does: it writes the request to the module, and waits for the
 * keeper. A write that loses a race for the serial changes nothing, and is made again.
 */

#include "io.h"

/* Enough for a keeper to start, an address to settle and a crash's seconds to pass. */
#define OUTCOME_MS 60000

static enum reason need_keeper(void)
{
	return keeper_is_running() || start_keeper() ? REASON_NONE : REASON_NO_KEEPER;
}

/* Root asks only for what it can have, so a refusal leaves the host as it was. */
enum reason ask_anew(struct verdict *verdict, struct request *request, uint32_t clones)
{
	struct module module;
	enum reason reason;

	do {
		reason = check_request(verdict, &module, request, clones);
		if (reason)
			return reason;
		request->state = REQUEST_ACTIVE;
		request->asked = module.serial;
		reason = need_keeper() ?: reason_of_write(verdict, module_ask(module.serial, request));
	} while (reason == REASON_AGAIN);
	return reason;
}

/* The unit's try. Whatever starts the unit, it is not root asking. */
enum reason ask_again(struct verdict *verdict, struct request *request)
{
	struct module module;
	enum reason reason;

	do {
		reason = look_and_recall(&module);
		*request = module.request;
		if (request->state != REQUEST_ACTIVE && request->state != REQUEST_SUSPENDED &&
		    load_config(&verdict->argument, &verdict->fault) == REASON_NO_FILE)
			return REASON_NO_FILE;
		if (reason)
			return reason;
		if (request->state == REQUEST_RANDOM || request->state == REQUEST_CLONED)
			return request->state == REQUEST_RANDOM ? REASON_RANDOM : REASON_CLONED;
		/* Asking again would drop the --forget of a command that is still waiting. */
		if (request->forget && !module.granted)
			return need_keeper();

		if (request->state == REQUEST_NONE)
			*request = (struct request){ .argument.kind = ARGUMENT_FILE,
						     .asked = module.serial };
		request->state = REQUEST_ACTIVE;
		request->forget = false;
		reason = need_keeper() ?: reason_of_write(verdict, module_ask(module.serial, request));
	} while (reason == REASON_AGAIN);
	return reason;
}

/* Waits until the keeper has granted @request, or has found that it cannot for now. */
enum reason await_outcome(struct verdict *verdict, const struct request *request)
{
	enum reason reason = REASON_AGAIN;
	struct module module;
	struct note note;

	for (int naps = 0; naps < OUTCOME_MS / NAP_MS && is_passing(reason); naps++) {
		nap();
		reason = look_and_recall(&module);
		if (reason)
			return reason;
		if (module.request.state == REQUEST_CLONED)
			return REASON_CLONED;
		if (module.request.state != REQUEST_ACTIVE || module.request.asked != request->asked)
			return REASON_OVERRULED;
		if (module.granted && module.ceiling)
			return REASON_NONE;

		load_note(&note);
		reason = REASON_AGAIN;
		if (note.serial == module.serial && note.verdict.reason) {
			*verdict = note.verdict;
			reason = verdict->reason;
		}
	}
	return reason;
}

/* give-up. The module lets the number go at once, with no keeper and no disk. */
enum reason suspend(struct verdict *verdict)
{
	struct module module;
	enum reason reason;

	do {
		reason = look_and_recall(&module);
		if (reason || module.request.state != REQUEST_ACTIVE)
			return reason;
		module.request.state = REQUEST_SUSPENDED;
		module.request.forget = false;
		reason = reason_of_write(verdict, module_ask(module.serial, &module.request));
	} while (reason == REASON_AGAIN);
	return reason;
}
