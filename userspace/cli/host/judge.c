// SPDX-License-Identifier: MIT
/* What a request comes to. The keeper, the command and status all go by this. */

#include <errno.h>

#include "io.h"

/* A reload empties the module. Returns whether the request had to come from the note. */
bool recall(struct module *module, const struct note *note)
{
	if (module->request.state != REQUEST_NONE || note->request.state == REQUEST_NONE)
		return false;
	module->request = note->request;
	module->request.forget = false;
	return true;
}

/* The module as it will be once a keeper has given it back its request. */
enum reason look_and_recall(struct module *module)
{
	enum reason reason = module_look(module);
	struct note note;

	load_note(&note);
	recall(module, &note);
	return reason;
}

/* Sets the number that the verdict's argument gives now. */
enum reason find_number(struct verdict *verdict, const struct origin *origin)
{
	const struct argument *argument = &verdict->argument;
	struct addresses all;
	enum reason reason;

	if (argument->kind == ARGUMENT_RANDOM)
		return REASON_FILE_RANDOM;
	if (argument->kind == ARGUMENT_NUMBER) {
		verdict->number = argument->number;
		return REASON_NONE;
	}

	verdict->error = list_addresses(&all);
	if (verdict->error)
		return REASON_CANNOT_LIST;
	reason = survey_addresses(&verdict->survey, &all, argument, origin);
	if (!reason)
		verdict->number = number_of(argument, verdict->survey.best.address.address);
	return reason;
}

/* Likewise as at a boot, with no address to stay on and the file as it is now. */
enum reason find_afresh(struct verdict *verdict, const struct argument *argument)
{
	enum reason reason = REASON_NONE;

	*verdict = (struct verdict){ .argument = *argument, .number = NO_NUMBER };
	verdict->from_file = argument->kind == ARGUMENT_FILE;
	if (verdict->from_file)
		reason = load_config(&verdict->argument, &verdict->fault);
	return reason ?: find_number(verdict, &(struct origin){});
}

/* Loads the saved seconds. Only --forget goes on with a damaged file. */
enum reason check_seconds(struct verdict *verdict, struct seconds *seconds, bool forget)
{
	enum reason reason = load_seconds(seconds, &verdict->fault);

	verdict->new_host = seconds->missing;
	return forget && reason == REASON_DAMAGED ? REASON_NONE : reason;
}

/* What the keeper would make of root's @request. */
static enum reason foresee(struct verdict *verdict, const struct module *module,
			   const struct request *request)
{
	struct seconds seconds;
	enum reason reason = find_afresh(verdict, &request->argument) ?:
			     check_seconds(verdict, &seconds, request->forget);

	if (reason)
		return reason;
	verdict->error = probe_disk();
	if (verdict->error)
		return REASON_CANNOT_SAVE;
	if (holds(module, verdict->number))
		return REASON_NONE;
	verdict->served = served_until(module, &seconds, verdict->number);
	return check_clock(request->forget ? 0 : verdict->served, wall_clock());
}

/*
 * --dry-run: looks at the module, and returns why root cannot have @request. What is no
 * refusal, such as a short wait, is only in the verdict. Every clone has a copy of this
 * process, so none may have come since there were @clones.
 */
enum reason check_request(struct verdict *verdict, struct module *module,
			  const struct request *request, uint32_t clones)
{
	enum reason reason = module_look(module);

	if (reason || module->clones != clones)
		return reason ?: REASON_CLONED;
	reason = foresee(verdict, module, request);
	verdict->reason = reason;
	return reason == REASON_FILE_RANDOM || is_passing(reason) ? REASON_NONE : reason;
}

/* What a write to the module that returned @err comes to. */
enum reason reason_of_write(struct verdict *verdict, int err)
{
	/* The request, the field or the clock has changed, and the next look shows how. */
	if (err == -ECANCELED || err == -EBUSY || err == -ERANGE)
		return REASON_AGAIN;
	if (err == -EPERM || err == -EACCES || err == -EROFS)
		return REASON_NOT_ROOT;
	if (err)
		verdict->error = err;
	return err ? REASON_MODULE_FAILED : REASON_NONE;
}
