// SPDX-License-Identifier: GPL-2.0-only
/*
 * The changes of identity that may allocate and wait, so a new field gets new lanes.
 *
 * The mutex keeps out other writers, but not a clone or a lapse. So whatever a
 * change depends on is checked in the hold of the identity's lock that makes it.
 */

#include <linux/mutex.h>
#include <linux/rcupdate.h>
#include <linux/sched/signal.h>
#include <linux/string.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "change.h"
#include "clock.h"
#include "vmgenid.h"

/* One change at a time, from its checks until the old number's last second is noted. */
static DEFINE_MUTEX(change_mutex);

/* Unbound, as a reader that may not sleep can keep its own CPU busy until the rewind. */
static struct workqueue_struct *rewind_queue;

/* The identity that a change found, and the one that it may publish. */
struct change {
	struct objectid_identity *old, *new;
};

/* If this succeeds, begin() and finish() must follow. */
static int prepare(struct change *change)
{
	int err = objectid_identity_update();

	if (err)
		return err;
	change->new = objectid_identity_alloc();
	return change->new ? 0 : -ENOMEM;
}

static void begin(struct change *change)
	__acquires(&objectid_identity_lock)
{
	mutex_lock(&change_mutex);
	spin_lock_irq(&objectid_identity_lock);
	change->old = objectid_identity_locked();
}

/* Drops both locks, and frees the identity that is not in effect. */
static void finish(struct change *change)
	__releases(&objectid_identity_lock)
{
	struct objectid_identity *old = change->old;
	bool replaced = objectid_identity_locked() != old;
	u32 field = change->new->machine.id;

	spin_unlock_irq(&objectid_identity_lock);

	if (replaced) {
		/* Claims under way stay below the old ceiling. Then the latest second is final. */
		synchronize_rcu();
		spin_lock_irq(&objectid_identity_lock);
		if (old->machine.source != OBJECTID_RANDOM)
			objectid_identity_note_served(old);
		spin_unlock_irq(&objectid_identity_lock);
		pr_info("machine 0x%06x, was 0x%06x\n", field, old->machine.id);
	}
	mutex_unlock(&change_mutex);
	vfree(replaced ? old : change->new);
}

static void go_random(struct change *change, enum objectid_end cause)
{
	change->new->machine = objectid_machine_next(&objectid_vmgenid_seen,
						     change->old->machine.id,
						     objectid_numbering.number.id);
	objectid_identity_end_number(cause);
	objectid_identity_publish(change->new);
}

static int check_serial(u64 serial)
{
	return serial == objectid_numbering.request.serial ? 0 : -ECANCELED;
}

static void set_request(enum objectid_request_state state, const char *text)
{
	struct objectid_request *request = &objectid_numbering.request;

	request->serial++;
	request->state = state;
	request->granted = false;
	strscpy(request->text, text, sizeof(request->text));
	objectid_identity_notify();
}

/* Sets the request. Unless that is active, an assigned number ends at once. */
int objectid_change_ask(u64 serial, enum objectid_request_state state, const char *text)
{
	struct change change;
	int err = prepare(&change);

	if (err)
		return err;
	begin(&change);
	err = check_serial(serial);
	if (!err) {
		set_request(state, text);
		if (state != OBJECTID_REQUEST_ACTIVE &&
		    change.old->machine.source == OBJECTID_ASSIGNED)
			go_random(&change, OBJECTID_END_REQUEST);
	}
	finish(&change);
	return err;
}

/* Sets the request to random, and draws a field that parts even clones that went unnoticed. */
int objectid_change_random(void)
{
	struct change change;
	int err = prepare(&change);

	if (err)
		return err;
	begin(&change);
	set_request(OBJECTID_REQUEST_RANDOM, "");
	objectid_machine_reseed(&objectid_vmgenid_seen);
	go_random(&change, OBJECTID_END_REQUEST);
	finish(&change);
	return 0;
}

static int take(struct change *change, struct objectid_number number, u32 earliest, u32 ceiling)
{
	const struct objectid_machine *old = &change->old->machine;
	/* If the field is the number already, only its lanes know what it has served. */
	struct objectid_identity *to = old->id == number.id ? change->old : change->new;

	if (objectid_numbering.request.state != OBJECTID_REQUEST_ACTIVE)
		return -ECANCELED;
	/* Another number must end first, so that the keeper can save its last second. */
	if (old->source == OBJECTID_ASSIGNED ||
	    (old->source == OBJECTID_PARAMETER && to != change->old))
		return -EBUSY;
	if (objectid_lanes_set_ceiling(&to->lanes, ceiling))
		return -ERANGE;

	WRITE_ONCE(to->lanes.earliest, earliest);
	if (to == change->old)
		to->machine.source = number.source;
	else
		to->machine = objectid_machine_numbered(&objectid_vmgenid_seen, number.id,
							number.source);
	objectid_numbering.number = number;
	objectid_numbering.request.granted = true;
	objectid_identity_publish(to);
	return 0;
}

/**
 * objectid_change_take() - make a number the machine field
 * @serial: the request's
 * @number: the number
 * @served: the latest second that it has served on this host
 * @ceiling: the last second that it may serve
 *
 * It serves from the clock's next second, as another host may have had it in this one.
 *
 * Return: 0, -ERANGE if that second is not above @served or is above @ceiling,
 * -EBUSY, -ECANCELED, -ENOMEM or -ERESTARTSYS.
 */
int objectid_change_take(u64 serial, u32 number, u32 served, u32 ceiling)
{
	struct objectid_number new = {
		.id = number, .source = OBJECTID_ASSIGNED, .served = served,
	};
	time64_t now = objectid_clock_now();
	struct change change;
	int err;

	if (now < served || now >= ceiling)
		return -ERANGE;

	/* A clone that is made after prepare() loses the number before it serves an id. */
	err = objectid_clock_wait(now) ?: prepare(&change);
	if (err)
		return err;
	begin(&change);
	err = check_serial(serial) ?: take(&change, new, now + 1, ceiling);
	finish(&change);
	return err;
}

static int renew(struct objectid_identity *present, u32 ceiling)
{
	if (present->machine.source != OBJECTID_ASSIGNED)
		return -ECANCELED;
	if (ceiling < present->lanes.earliest ||
	    objectid_lanes_set_ceiling(&present->lanes, ceiling))
		return -ERANGE;
	objectid_numbering.request.granted = true;
	return 0;
}

/* Moves the assigned number's ceiling, up or down. It cannot go below a second in use. */
int objectid_change_renew(u64 serial, u32 ceiling)
{
	int err = objectid_identity_update();

	if (err)
		return err;
	spin_lock_irq(&objectid_identity_lock);
	err = check_serial(serial) ?: renew(objectid_identity_locked(), ceiling);
	spin_unlock_irq(&objectid_identity_lock);
	return err;
}

/* Ends any number, and leaves the request as it is. */
int objectid_change_end(u64 serial)
{
	struct change change;
	int err = prepare(&change);

	if (err)
		return err;
	begin(&change);
	err = check_serial(serial);
	if (!err && change.old->machine.source != OBJECTID_RANDOM)
		go_random(&change, OBJECTID_END_REQUEST);
	finish(&change);
	return err;
}

static time64_t lead_of(u32 earliest, u32 latest)
{
	return max(earliest, latest) - objectid_clock_now();
}

/* Without memory this does nothing, and the reader that needs it asks again. */
static void rewind(struct work_struct *work)
{
	struct change change;
	time64_t lead;

	if (prepare(&change))
		return;
	begin(&change);
	lead = lead_of(change.old->lanes.earliest, objectid_lanes_latest(&change.old->lanes));
	if (lead > OBJECTID_LEAD_MAX) {
		/* A take of this number that is on its way counts on these lanes. */
		if (change.old->machine.source == OBJECTID_PARAMETER)
			objectid_numbering.request.serial++;
		objectid_numbering.rewinds++;
		go_random(&change, OBJECTID_END_REWIND);
	}
	finish(&change);

	if (lead > OBJECTID_LEAD_MAX)
		pr_warn("ids were %lld seconds ahead of the clock, so the machine field has changed\n",
			lead);
}

static DECLARE_WORK(rewind_work, rewind);

/**
 * objectid_change_rewind() - leave a field whose ids are far ahead of the clock
 * @nowait: only start the change
 *
 * A lane never goes back, as a racing claim could then repeat an id. So this gets
 * new lanes, under a field that has served no second. By the time that a signal
 * could be handled the wait is over, so only a fatal one fails the caller.
 *
 * Return: 0, -EAGAIN or -ERESTARTSYS.
 */
int objectid_change_rewind(bool nowait)
{
	queue_work(rewind_queue, &rewind_work);
	if (nowait)
		return -EAGAIN;
	flush_work(&rewind_work);
	return fatal_signal_pending(current) ? -ERESTARTSYS : 0;
}

/* Gets the state that the next read would find. Return: 0 or -ERESTARTSYS. */
int objectid_change_look(struct objectid_state *state)
{
	int err = objectid_identity_update();

	if (err)
		return err;
	*state = objectid_identity_state();
	if (lead_of(state->earliest, state->latest) > OBJECTID_LEAD_MAX)
		err = objectid_change_rewind(false);

	/* Under the mutex, the last second of a number that has ended is final. */
	if (err || mutex_lock_interruptible(&change_mutex))
		return -ERESTARTSYS;
	*state = objectid_identity_state();
	mutex_unlock(&change_mutex);
	return 0;
}

int __init objectid_change_init(void)
{
	rewind_queue = alloc_ordered_workqueue("objectid", 0);
	return rewind_queue ? 0 : -ENOMEM;
}

/* The device is gone, so nothing can start another rewind. */
void objectid_change_exit(void)
{
	destroy_workqueue(rewind_queue);
}
