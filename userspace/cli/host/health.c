// SPDX-License-Identifier: MIT
/* Whether this host's ids are as they should be, and if not, what to do. */

#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>

#include "choice.h"
#include "../cli.h"
#include "health.h"
#include "served.h"

/* Seconds. A leap second or a small correction of the clock is no fault. */
#define LEAD_MAX 5

#define RESTART "run systemctl restart objectid-machine"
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

/* @second is that of an id just made, which is all there is to go by without "latest". */
static void examine_lead(struct health *health, uint32_t second)
{
	uint32_t latest = strtoul(read_word(SYSFS "latest").text, NULL, 10);
	const char *mend = "run objectid machine random as root on the host";

	if (second > latest)
		latest = second;
	health->lead = lead_of(latest);
	if (health->lead < 0)
		health->lead = 0;
	if (health->lead <= LEAD_MAX)
		return;

	if (module_is_old())
		mend = RELOAD;
	else if (health->visible && !comes_from(&health->machine, "random"))
		mend = because("run objectid machine random, or to keep the number after a wild step, objectid machine --forget 0x%06x",
			       health->machine.field);
	warn(health, "ahead", text_of("ids are dated up to %s, %" PRId64 " s ahead of the clock",
				      date_of(latest).text, health->lead),
	     because("set the clock if it is wrong; if it is right, %s", mend), true);
}

static bool is_in_effect(const struct choice *choice, const struct machine *machine)
{
	if (comes_from(machine, "random") || choice->kind == CHOICE_RANDOM)
		return comes_from(machine, "random") && choice->kind == CHOICE_RANDOM;
	if (choice->kind == CHOICE_NETWORK)
		return network_gives(choice, machine->field);
	return machine->field == choice->number;
}

static const char *how_to_take(const struct machine *machine, uint32_t number)
{
	if (module_is_old())
		return RELOAD;
	if (lead_of(served_until(number)) > 0)
		return "the clock is behind its latest second: set the clock or wait, or after a wild step run objectid machine --configured --forget";
	if (comes_from(machine, "random") && strtoul(read_word(SYSFS "clones").text, NULL, 10))
		return "this VM was cloned: once the number is its alone, " RESTART;
	return RESTART ", and see its log";
}

static void examine_number(struct health *health)
{
	const struct machine *machine = &health->machine;
	const char *cause, *remedy = "correct that, and " RESTART;
	struct choice choice = { 0 };
	uint32_t number;

	cause = read_config(&choice);
	health->in_effect = !cause && is_in_effect(&choice, machine);
	if (health->in_effect)
		return;

	number = choice.number;
	if (!cause && choice.kind == CHOICE_NETWORK)
		cause = network_number(&choice, &number);
	if (!cause && choice.kind == CHOICE_RANDOM) {
		cause = "it asks for a random field";
		remedy = module_is_old() ? RELOAD : RESTART;
	} else if (!cause) {
		remedy = how_to_take(machine, number);
		cause = because("it asks for 0x%06x", number);
	}
	warn(health, "not-in-effect",
	     text_of(CONFIG_FILE " is not in effect, and the field is 0x%06x (%s): %s",
		     machine->field, machine->source.text, cause), remedy, true);
}

void examine(struct health *health)
{
	struct objectid_fields fields;
	struct objectid id;

	*health = (struct health){ .configured = is_configured() };
	health->visible = read_machine(&health->machine);

	/* The question is about the device, so the fallback must not answer it. */
	unsetenv("OBJECTID_FALLBACK");
	health->error = -objectid_generate(&id);
	if (health->error)
		return;
	objectid_to_fields(&id, &fields);
	examine_lead(health, fields.seconds);

	if (health->visible) {
		health->clone_device = clone_device_is_bound();
		if (health->configured)
			examine_number(health);
	} else if (health->configured) {
		warn(health, "not-in-effect",
		     text_of("without sysfs, nothing shows that " CONFIG_FILE " is in effect"),
		     "run this on the host", true);
	}
	if (module_is_old())
		warn(health, "old-module",
		     text_of("the loaded module is too old to change its machine field, count clones, or show how far other processes' ids are ahead"),
		     RELOAD, false);
}
