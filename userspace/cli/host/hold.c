// SPDX-License-Identifier: MIT
/*
 * Taking a number and giving it up, for the command and the keeper alike.
 *
 * At every point, each second that a number has served is either in the saved seconds
 * or below its bound. So a bound is written before its number is taken, and is dropped
 * only after that number's seconds are saved. Going random is always safe, so nothing
 * on the disk can prevent that.
 */

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "hold.h"
#include "state.h"

/* A second that is at most this far ahead is waited for, even by --forget. */
#define SOON 2

const char *const too_early = "the clock has not passed the number's latest second";
const char *const was_cloned =
	"this VM was cloned meanwhile: check that the number is its own, and try again";

static const char *explain(int err)
{
	switch (err) {
	case 0:
		return NULL;
	case -EACCES:
	case -EPERM:
	case -EROFS:
		return "only root on the host, outside any container, can change the machine field";
	case -EBUSY:
		return too_early;
	case -ECANCELED:
		return was_cloned;
	case -EOVERFLOW:
		return "the clock is past 2106, the last year an id can hold: set the clock";
	default:
		return because("cannot change the machine field: %s", strerror(-err));
	}
}

const char *check_writable(void)
{
	if (module_is_old())
		return "the loaded module is too old to change its machine field: reboot, or reload it";
	return explain(access(SYSFS "machine_id", W_OK) ? -errno : 0);
}

const char *write_random(void)
{
	return explain(write_attribute(SYSFS "machine_id", "random"));
}

/* Fails if the module is no longer the one that @wish was judged by. */
static const char *look(struct machine *machine, const struct wish *wish)
{
	if (!read_machine(machine) || machine->load != wish->load)
		return UNLOADED;
	return machine->clones == wish->clones ? NULL : was_cloned;
}

int64_t reach_of(const struct wish *wish, const struct machine *machine)
{
	int64_t now = module_clock(), latest = MAX(machine->latest, wish->floor);

	return MAX(now, latest);
}

static struct record bound_after(uint32_t number, int64_t second)
{
	return (struct record){ number, MIN(second + BOUND_LEAD, UINT32_MAX) };
}

/* @machine must have been read before the seconds were saved. @next may be NULL. */
static const char *write_bounds(const struct wish *wish, const struct machine *machine,
				const uint32_t *next)
{
	struct record bounds[2];
	size_t count = 0;

	if (is_assigned(machine) || (next && *next == machine->field))
		bounds[count++] = bound_after(machine->field, reach_of(wish, machine));
	if (next && *next != machine->field)
		bounds[count++] = bound_after(*next, module_clock());
	return count || exists(BOUND_FILE) ? bound_save(machine, bounds, count) : NULL;
}

static const char *save_all(const struct wish *wish, const struct machine *machine, bool salvage)
{
	return state_restore(machine, salvage) ?: state_save(machine) ?:
	       write_bounds(wish, machine, NULL);
}

const char *save_seconds(const struct wish *wish)
{
	struct machine machine;

	return read_machine(&machine) ? save_all(wish, &machine, false) : UNLOADED;
}

const char *renew_bound(const struct wish *wish)
{
	struct machine machine;

	if (!read_machine(&machine))
		return UNLOADED;
	if (bound_holds_more(&machine))
		return save_all(wish, &machine, false);
	return is_assigned(&machine) ? write_bounds(wish, &machine, NULL) : NULL;
}

const char *save_after_taking(const struct wish *wish)
{
	return save_seconds(wish) ? renew_bound(wish) : NULL;
}

const char *go_random(struct wish *wish)
{
	struct machine machine;
	const char *cause;

	/* If this cannot be saved, the change passes for root's, which is safe. */
	wish->mark = CHANGING;
	save_wish(wish);
	cause = write_random();
	if (!cause && read_machine(&machine) && !is_assigned(&machine))
		wish->mark = mark_of(machine.field, false);
	return cause ?: save_wish(wish);
}

/* 0.2.0 takes no condition, and does not assign the number that is its field already. */
static bool module_checks_clones(void)
{
	return exists(SYSFS "clone_detection");
}

static const char *write_number(struct wish *wish, uint32_t number)
{
	struct machine machine;
	const char *cause;
	char text[32];

	snprintf(text, sizeof(text), module_checks_clones() ? "0x%06x clones=%u" : "0x%06x", number,
		 wish->clones);
	wish->mark = CHANGING;
	cause = save_wish(wish) ?: look(&machine, wish) ?:
		explain(write_attribute(SYSFS "machine_id", text));
	if (cause)
		return cause;

	/* For what the module did not check: a reload, and on 0.2.0 a clone. */
	cause = look(&machine, wish);
	if (cause) {
		write_random();
		return cause;
	}
	wish->mark = mark_of(number, true);
	wish->floor = module_clock() + 1;
	return save_wish(wish);
}

/* The file keeps the record, and the module lacks it only for this one write. */
static const char *write_past_others(struct wish *wish, uint32_t number)
{
	struct record others = { OTHERS, recorded(OTHERS) };
	const char *cause;

	cause = explain(lower_record((struct record){ OTHERS, module_clock() - 1 })) ?:
		write_number(wish, number);
	write_record(others);
	if (!cause)
		complain("fields that are no longer listed have served until %s, and 0x%06x may be one: it needs --forget each time until then",
			 date_of(others.second).text, number);
	return cause;
}

static bool is_early(uint32_t number, bool past_others)
{
	return lead_of(past_others ? recorded(number) : served_until(number)) >= 0;
}

const char *take(struct wish *wish, uint32_t number, bool past_others)
{
	bool first = !exists(STATE_FILE), early;
	struct machine machine;
	const char *cause = look(&machine, wish);

	if (cause)
		return cause;
	if (is_assigned(&machine) && machine.field == number)
		return save_wish(wish);

	/* Restoring can only make it later, and callers ask often while they wait. */
	early = is_early(number, past_others);
	if (!early) {
		cause = state_restore(&machine, false);
		if (cause)
			return cause;
		past_others = past_others && lead_of(recorded(OTHERS)) > SOON;
		early = is_early(number, past_others);
	}

	/* machine_id= knows no saved second, so it may be serving one again right now. */
	if (early)
		return (machine.field == number ? go_random(wish) : NULL) ?: too_early;

	/* The new bound covers all that this number's old one did, so a full disk may do. */
	if (first || bound_holds_another(number))
		cause = state_save(&machine);
	cause = cause ?: write_bounds(wish, &machine, &number);
	if (cause)
		return cause;
	if (first)
		complain(STATE_FILE " was missing, as on a new host: only the clock keeps 0x%06x from repeating an earlier boot's ids",
			 number);

	if (machine.field == number && !module_checks_clones())
		return go_random(wish) ?: too_early;
	return past_others ? write_past_others(wish, number) : write_number(wish, number);
}

const char *forget(struct wish *wish, uint32_t number)
{
	struct machine machine;
	const char *cause = look(&machine, wish) ?: save_all(wish, &machine, true);
	uint32_t second;

	/* While a field is in effect, the module keeps its seconds and its floor. */
	if (!cause && machine.field == number &&
	    MAX(reach_of(wish, &machine), recorded(number)) > module_clock() + SOON)
		cause = go_random(wish);
	if (cause)
		return cause;

	/* Only the seconds to come are forgotten: the number may well have served until now. */
	second = recorded(number);
	if (lead_of(second) > SOON) {
		cause = explain(lower_record((struct record){ number, module_clock() }));
		if (cause)
			return cause;
		complain("forgot that 0x%06x has served until %s: its ids may repeat when the clock gets there",
			 number, date_of(second).text);
	}
	return state_save(&machine);
}
