// SPDX-License-Identifier: GPL-2.0-only
/*
 * The identity in effect, and the changes that cannot wait.
 *
 * A clone or a lapse is noticed inside a read or an interrupt, which can neither
 * allocate lanes nor wait for readers. So it changes the machine in place, and
 * keeps the lanes. Every other change replaces the whole identity, in change.c.
 */

#include <linux/notifier.h>
#include <linux/random.h>
#include <linux/rcupdate.h>
#include <linux/sysfs.h>
#include <linux/vmalloc.h>

#include "clock.h"
#include "identity.h"
#include "page.h"
#include "params.h"
#include "vmgenid.h"

/*
 * Guards writes to the four below, to the identity's machine, earliest second and
 * ceiling, to the generation and to the generation id that was seen. A draw is made and
 * published under it, so none from before a clone outlives the clone's being noticed.
 */
DEFINE_SPINLOCK(objectid_identity_lock);
struct objectid_numbering objectid_numbering;
static struct objectid_identity __rcu *identity __read_mostly;
static bool started __read_mostly;
static struct kernfs_node *watched;

static time64_t load_second;

struct objectid_identity *objectid_identity_locked(void)
{
	return rcu_dereference_protected(identity, lockdep_is_held(&objectid_identity_lock));
}

struct objectid_identity *objectid_identity_alloc(void)
{
	/* Not kvzalloc(), which would round the lanes up to a megabyte. */
	return vzalloc(sizeof(struct objectid_identity));
}

/* Wakes whoever polls machine_id. */
void objectid_identity_notify(void)
{
	lockdep_assert_held(&objectid_identity_lock);

	if (watched)
		sysfs_notify_dirent(watched);
}

/* Puts @new into effect, and ends every lease and every run that userspace keeps. */
void objectid_identity_publish(struct objectid_identity *new)
{
	rcu_assign_pointer(identity, new);
	objectid_generation_advance();
	objectid_identity_notify();
}

static bool has_number(void)
{
	return objectid_numbering.number.source != OBJECTID_RANDOM &&
	       objectid_numbering.number.end == OBJECTID_END_NONE;
}

/* Records why the field is changing, if it is a number. */
void objectid_identity_end_number(enum objectid_end cause)
{
	lockdep_assert_held(&objectid_identity_lock);

	if (has_number())
		objectid_numbering.number.end = cause;
}

/* Records the latest second of lanes that have served the last number. */
void objectid_identity_note_served(const struct objectid_identity *of)
{
	struct objectid_number *number = &objectid_numbering.number;

	lockdep_assert_held(&objectid_identity_lock);

	number->served = max(number->served, objectid_lanes_latest(&of->lanes));
}

/* A claim that races with this may mix old and new parts. Its lane keeps it unique. */
static void change_in_place(struct objectid_machine machine)
{
	struct objectid_identity *present = objectid_identity_locked();
	bool was_number = present->machine.source != OBJECTID_RANDOM;

	WRITE_ONCE(present->machine.id, machine.id);
	WRITE_ONCE(present->machine.base, machine.base);
	WRITE_ONCE(present->machine.offset, machine.offset);
	present->machine.source = machine.source;

	/*
	 * Pairs with a claim's cmpxchg, which lies between the claim's use of the
	 * latest second and the ceiling, and its reading of the field. So a claim that
	 * gets the old field is in the latest second that is noted below, and one that
	 * finds the ceiling gone gets the new field.
	 */
	smp_mb();

	if (was_number)
		objectid_identity_note_served(present);
	/* After the note, so that no later second gets into it. */
	objectid_lanes_set_ceiling(&present->lanes, 0);
}

/*
 * Gives the number up if @second is past the ceiling of @seen. By now the ceiling
 * may have been raised or removed, or @seen replaced. The caller's RCU read lock
 * keeps a later identity from having the same address.
 */
static void notice_lapse(struct objectid_identity *seen, time64_t second)
{
	struct objectid_machine new;
	unsigned long flags;
	u32 ceiling, number;

	spin_lock_irqsave(&objectid_identity_lock, flags);
	ceiling = objectid_lanes_ceiling(&seen->lanes);
	if (seen != objectid_identity_locked() || !ceiling || second <= ceiling) {
		spin_unlock_irqrestore(&objectid_identity_lock, flags);
		return;
	}

	number = seen->machine.id;
	new = objectid_machine_next(&objectid_vmgenid_seen, number, number);
	/* A claim under way has its lane. Its thread's next id must come from there too. */
	new.offset = seen->machine.offset;
	change_in_place(new);
	objectid_identity_end_number(OBJECTID_END_LAPSE);
	objectid_numbering.lapses++;
	objectid_identity_publish(seen);
	spin_unlock_irqrestore(&objectid_identity_lock, flags);

	pr_info("machine 0x%06x; the number 0x%06x lapsed at its ceiling, second %u\n", new.id,
		number, ceiling);
}

/* As objectid_lane_claim(), but a claim that meets the ceiling goes on with a random field. */
int objectid_identity_claim(struct objectid_run *run, u32 want, time64_t *clock)
{
	struct objectid_identity *present;
	int err;

	rcu_read_lock();
	for (;;) {
		present = rcu_dereference(identity);
		err = objectid_lane_claim(&present->lanes, &present->machine, run, want, clock);
		if (likely(err != -ERANGE))
			break;
		notice_lapse(present, be32_to_cpu(run->seconds));
	}
	rcu_read_unlock();
	return err;
}

/*
 * Ends the number and the request in one hold of the lock, so that no keeper takes
 * the number again. Any context. Of all who see one clone, the first acts and the
 * rest wait for it.
 */
static void notice_clone(void)
{
	struct objectid_request *request = &objectid_numbering.request;
	struct objectid_machine old, new;
	struct objectid_vmgenid vm;
	unsigned long flags;

	spin_lock_irqsave(&objectid_identity_lock, flags);
	if (!objectid_vmgenid_is_new(&vm)) {
		spin_unlock_irqrestore(&objectid_identity_lock, flags);
		return;
	}

	old = objectid_identity_locked()->machine;
	objectid_machine_reseed(&vm);
	new = objectid_machine_next(&vm, old.id, objectid_numbering.number.id);
	change_in_place(new);
	objectid_identity_end_number(OBJECTID_END_CLONE);
	objectid_numbering.clones++;
	request->serial++;
	request->state = OBJECTID_REQUEST_CLONED;
	request->granted = false;
	objectid_identity_publish(objectid_identity_locked());
	/* Last: from here on, readers pass without taking the lock. */
	objectid_vmgenid_mark_seen(&vm);
	spin_unlock_irqrestore(&objectid_identity_lock, flags);

	if (old.source == OBJECTID_RANDOM)
		pr_info("VM cloned: machine 0x%06x\n", new.id);
	else
		pr_warn("VM cloned: machine 0x%06x; gave up the number 0x%06x\n", new.id, old.id);
}

static int objectid_clone_reported(struct notifier_block *nb, unsigned long action, void *data)
{
	notice_clone();
	return NOTIFY_OK;
}

static struct notifier_block clone_notifier = { .notifier_call = objectid_clone_reported };

/* A clone from before the first draw has ended machine_id= already. */
static struct objectid_machine draw_first(void)
{
	const struct objectid_vmgenid *vm = &objectid_vmgenid_seen;
	u32 number = objectid_numbering.number.id;

	objectid_machine_reseed(vm);
	if (has_number())
		return objectid_machine_numbered(vm, number, OBJECTID_PARAMETER);
	return objectid_machine_next(vm, number, number);
}

/* Makes the first draw. An earlier load with this machine_id= may have used @load_second. */
static int start(bool nowait)
{
	bool pinned = objectid_params.pinned, first;
	int err;

	if (nowait && (!rng_is_initialized() || (pinned && objectid_clock_now() == load_second)))
		return -EAGAIN;
	err = wait_for_random_bytes();
	if (!err && pinned)
		err = objectid_clock_wait(load_second);
	if (err)
		return err;

	spin_lock_irq(&objectid_identity_lock);
	first = !started;
	if (first) {
		change_in_place(draw_first());
		/* Pairs with the acquire in objectid_identity_refresh(). */
		smp_store_release(&started, true);
	}
	spin_unlock_irq(&objectid_identity_lock);

	if (first)
		pr_info("machine 0x%06x\n", objectid_identity_state().machine.id);
	return 0;
}

/**
 * objectid_identity_refresh() - see to it that there is an identity, and that it is this VM's
 * @nowait: fail rather than sleep. Only a built-in driver's first callers sleep.
 *
 * Return: 0, -EAGAIN or -ERESTARTSYS.
 */
int objectid_identity_refresh(bool nowait)
{
	/* Pairs with the release in start(). */
	int err = likely(smp_load_acquire(&started)) ? 0 : start(nowait);

	if (!err && unlikely(objectid_vmgenid_changed()))
		notice_clone();
	return err;
}

/* A refresh that also notices a lapse, which no claim may have. Return: 0 or -ERESTARTSYS. */
int objectid_identity_update(void)
{
	int err = objectid_identity_refresh(false);

	if (err)
		return err;

	rcu_read_lock();
	notice_lapse(rcu_dereference(identity), objectid_clock_now());
	rcu_read_unlock();
	return 0;
}

struct objectid_state objectid_identity_state(void)
{
	struct objectid_identity *present;
	struct objectid_state state;

	spin_lock_irq(&objectid_identity_lock);
	present = objectid_identity_locked();
	if (present->machine.source != OBJECTID_RANDOM)
		objectid_identity_note_served(present);
	state = (struct objectid_state){
		.machine = present->machine,
		.numbering = objectid_numbering,
		.earliest = present->lanes.earliest,
		.latest = objectid_lanes_latest(&present->lanes),
		.ceiling = objectid_lanes_ceiling(&present->lanes),
	};
	spin_unlock_irq(&objectid_identity_lock);
	return state;
}

/* Has each change wake those who poll the sysfs file @node, and takes over its reference. */
void objectid_identity_watch(struct kernfs_node *node)
{
	spin_lock_irq(&objectid_identity_lock);
	watched = node;
	spin_unlock_irq(&objectid_identity_lock);
}

int __init objectid_identity_init(void)
{
	struct objectid_identity *first = objectid_identity_alloc();
	int err;

	if (!first)
		return -ENOMEM;
	RCU_INIT_POINTER(identity, first);
	load_second = objectid_clock_now();
	objectid_numbering.request.serial = ktime_get_ns();
	if (objectid_params.pinned) {
		objectid_numbering.number.id = objectid_params.machine_id;
		objectid_numbering.number.source = OBJECTID_PARAMETER;
	}

	/* Watch for clones before the first draw, so that no clone keeps that draw. */
	err = objectid_vmgenid_init(&clone_notifier);
	if (err) {
		vfree(first);
		return err;
	}

	/* A boot must not wait, so a built-in driver leaves that to its first caller. */
	if (__is_defined(MODULE)) {
		err = start(false);
		if (err)
			objectid_identity_exit();
	}
	return err;
}

/* The device and its sysfs files are gone, so there is no reader and no change. */
void objectid_identity_exit(void)
{
	objectid_vmgenid_exit(&clone_notifier);
	/* Removing a file does not wake those who poll it. */
	if (watched)
		sysfs_notify_dirent(watched);
	sysfs_put(watched);
	vfree(rcu_dereference_protected(identity, true));
}
