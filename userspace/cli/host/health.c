// SPDX-License-Identifier: MIT
/* Whether this host's ids are as they should be, and if not, what to do. */

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "../cli.h"
#include "health.h"
#include "lines.h"
#include "served.h"

/* Seconds. A leap second or a small correction of the clock is no fault. */
#define LEAD_MAX 5

#define RELOAD "reboot, or stop its users and reload the module"

const char command_version[] = VERSION;

/* Keeps @cause, which is allocated, and a copy of @remedy. */
static void warn(struct health *health, const char *reason, char *cause, const char *remedy,
		 bool fails_check)
{
	struct warning *warning = &health->warnings[health->nr_warnings++];

	warning->reason = reason;
	warning->cause = cause;
	warning->remedy = text_of("%s", remedy);
	warning->fails_check = fails_check;
}

/* The driver is on the ACPI bus or the platform bus, depending on the kernel. */
static bool clone_device_is_bound(void)
{
	glob_t found;
	bool bound = !glob("/sys/bus/*/drivers/vmgenid/*/driver", GLOB_NOSORT, NULL, &found);

	globfree(&found);
	return bound;
}

/* Before 0.3.0 the module went by reports alone, and a report needs a device. */
static struct word find_clone_detection(bool clone_device)
{
	struct word detection = read_word(SYSFS "clone_detection");

	if (!strcmp(detection.text, "read"))
		return detection;
	if (clone_device && strcmp(detection.text, "none") != 0 &&
	    *read_word(SYSFS "clone_reports").text == '1')
		return (struct word){ "report" };
	return (struct word){ "none" };
}

/* @second is that of an id just made, which is all there is to go by without "latest". */
static void examine_lead(struct health *health, const struct wish *wish, uint32_t second)
{
	const char *mend = "run objectid machine random as root on the host";
	const struct machine *machine = &health->machine;
	uint32_t latest = second > machine->latest ? second : machine->latest;

	health->lead = lead_of(latest);
	if (health->lead < 0)
		health->lead = 0;
	if (health->lead <= LEAD_MAX)
		return;

	if (module_is_old())
		mend = RELOAD;
	else if (is_assigned(machine))
		mend = because("run systemctl restart objectid-keeper, to use a random field until then, or to keep the number after a wild step, objectid machine --forget %s",
			       choice_text(&wish->choice).text);
	else if (comes_from(machine, "parameter"))
		mend = because("run objectid machine random, or to keep the number after a wild step, objectid machine --forget 0x%06x",
			       machine->field);
	warn(health, "ahead", text_of("ids are dated up to %s, %" PRId64 " s ahead of the clock",
				      date_of(latest).text, health->lead),
	     because("set the clock if it is wrong; if it is right, %s", mend), true);
}

/* @wish may know the address behind the number, and whether that was ever a proper one. */
static bool network_is_in_effect(struct health *health, const struct choice *choice,
				 const struct wish *wish)
{
	struct origin origin = wish->origin;
	struct survey survey;

	if (!same_choice(choice, &wish->choice) || !is_assigned(&health->machine))
		origin = (struct origin){
			.address = address_giving(choice, health->machine.field), .doubtful = true
		};
	survey_addresses(&survey, choice, &origin);
	if (!survey.own.address || survey.own.number != health->machine.field)
		return false;
	if (survey.own.doubtful) {
		health->doubtful = survey.own;
		warn(health, "doubtful-address", text_of("%s", doubt_of(&survey.own)), DOUBT_REMEDY,
		     false);
	}
	return !survey.outranked;
}

static bool is_in_effect(struct health *health, const struct choice *choice,
			 const struct wish *wish)
{
	const struct machine *machine = &health->machine;

	if (comes_from(machine, "random") || choice->kind == CHOICE_RANDOM)
		return comes_from(machine, "random") && choice->kind == CHOICE_RANDOM;
	if (wish->cloned)
		return false;
	if (choice->kind == CHOICE_NETWORK)
		return network_is_in_effect(health, choice, wish);
	return machine->field == choice->number;
}

/* No remedy restarts objectid-machine.service: that would stop whatever requires it. */
static char *how_to_take(const char *arguments, uint32_t number, bool cloned)
{
	if (module_is_old())
		return text_of(RELOAD);
	if (lead_of(served_until(number)) > 0)
		return text_of("the clock is behind its latest second: set the clock or wait, or after a wild step run objectid machine %s --forget",
			       arguments);
	if (cloned)
		return text_of("this VM was cloned: once the number is its alone, run objectid machine %s",
			       arguments);
	return text_of("run objectid machine %s", arguments);
}

/* What the file asks for, or without one, what root last did. */
static void examine_number(struct health *health, const struct wish *wish, bool configured)
{
	const struct machine *machine = &health->machine;
	struct choice_text by_hand = choice_text(&wish->choice);
	const char *arguments = configured ? "--configured" : by_hand.text;
	struct choice choice = wish->choice;
	const char *cause = configured ? read_config(&choice, CONFIG_FILE) : NULL;
	struct survey survey = { .best.number = choice.number };
	struct origin origin = {};
	char *remedy;

	health->in_effect = !cause && is_in_effect(health, &choice, wish);
	if (health->in_effect)
		return;

	/* What the keeper knows to be floating must not be advised. */
	if (!cause && same_choice(&choice, &wish->choice) && !wish->cloned)
		origin = wish->origin;
	if (!cause && choice.kind == CHOICE_NETWORK)
		cause = survey_addresses(&survey, &choice, &origin);
	if (cause) {
		remedy = text_of("correct that, and run objectid machine %s", arguments);
	} else if (choice.kind == CHOICE_RANDOM) {
		remedy = text_of(module_is_old() ? RELOAD : "run objectid machine --configured");
		cause = "it asks for a random field";
	} else {
		remedy = how_to_take(arguments, survey.best.number,
				     !is_assigned(machine) && (machine->clones || wish->cloned));
		cause = because("it asks for 0x%06x", survey.best.number);
	}
	warn(health, "not-in-effect",
	     text_of("%s is not in effect, and the field is 0x%06x (%s): %s",
		     configured ? CONFIG_FILE : "the last objectid machine command", machine->field,
		     machine->source.text, cause), remedy, true);
	free(remedy);
}

/* Of a number that was written to sysfs, only the module knows. */
static void warn_of_loss(struct health *health)
{
	health->asked = true;
	warn(health, "not-in-effect", text_of("this VM was cloned, and so lost its number"),
	     "give it one of its own with objectid machine, or run objectid machine random", true);
}

void examine(struct health *health)
{
	bool configured = exists(CONFIG_FILE);
	struct objectid_fields fields;
	struct wish wish = {};
	struct objectid id;

	/* The question is about the device, so the fallback must not answer it. */
	unsetenv("OBJECTID_FALLBACK");
	*health = (struct health){ .error = -objectid_generate(&id) };
	if (health->error)
		return;
	health->visible = read_machine(&health->machine);
	if (health->visible) {
		read_wish(&wish, &health->machine);
		health->clone_device = clone_device_is_bound();
		health->clone_detection = find_clone_detection(health->clone_device);
	}

	objectid_to_fields(&id, &fields);
	examine_lead(health, &wish, fields.seconds);

	health->asked = configured || wish.choice.kind != CHOICE_RANDOM;
	if (health->asked && health->visible)
		examine_number(health, &wish, configured);
	else if (health->asked)
		warn(health, "not-in-effect",
		     text_of("without sysfs, nothing shows that " CONFIG_FILE " is in effect"),
		     "run this on the host", true);
	else if (*read_word(SYSFS "lost_number").text == '1')
		warn_of_loss(health);
	if (module_is_old())
		warn(health, "old-module",
		     text_of("the loaded module is too old to change its machine field, count clones, or show how far other processes' ids are ahead"),
		     RELOAD, false);
}
