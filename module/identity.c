// SPDX-License-Identifier: GPL-2.0-only
/*
 * The identity in effect, and every change of it.
 *
 * A number never serves a second twice, because it goes only with its latest
 * second noted in served.c, and comes back only with a floor above that second.
 *
 * Root changes the field by replacing the whole identity. A clone is noticed
 * inside a read or an interrupt, which can neither allocate lanes nor wait for
 * readers. So it changes the machine in place, and keeps the lanes.
 */

#include <linux/mutex.h>
#include <linux/notifier.h>
#include <linux/random.h>
#include <linux/rcupdate.h>
#include <linux/spinlock.h>
#include <linux/sysfs.h>
#include <linux/vmalloc.h>

#include "clock.h"
#include "identity.h"
#include "lane.h"
#include "page.h"
#include "params.h"
#include "served.h"
#include "vmgenid.h"

/**
 * struct objectid_identity - a machine field with its counters
 * @lanes: the counters
 * @machine: what goes into their ids
 */
struct objectid_identity {
	struct objectid_lanes lanes;
	struct objectid_machine machine;
};

/* One change at a time, from its checks until the old field's second is noted. */
static DEFINE_MUTEX(change_mutex);

/*
 * Guards writes to the four below, to the identity's machine and floor, to the
 * generation and to the generation id that was seen. A draw is made and published
 * under it, so none from before a clone outlives the clone's being noticed.
 */
static DEFINE_SPINLOCK(identity_lock);
static struct objectid_identity __rcu *identity __read_mostly;
static bool started __read_mostly;
static unsigned long clones;
static struct kernfs_node *watched;

static time64_t load_second;

static struct objectid_identity *locked_identity(void)
{
	return rcu_dereference_protected(identity, lockdep_is_held(&identity_lock));
}

static struct objectid_identity *alloc_identity(void)
{
	/* Not kvzalloc(), which would round the lanes up to a megabyte. */
	struct objectid_identity *new = vzalloc(sizeof(*new));

	if (new)
		objectid_lanes_init(&new->lanes);
	return new;
}

/* As objectid_lane_claim(). */
int objectid_identity_claim(struct objectid_run *run, u32 want, time64_t *clock)
{
	struct objectid_identity *present;
	int err;

	rcu_read_lock();
	present = rcu_dereference(identity);
	err = objectid_lane_claim(&present->lanes, &present->machine, run, want, clock);
	rcu_read_unlock();
	return err;
}

/* A random field has no floor, so avoid the present one and all that have a record. */
static struct objectid_machine draw_random(const struct objectid_vmgenid *vm)
{
	struct objectid_machine machine;

	do {
		machine = objectid_machine_draw(vm);
	} while (machine.id == locked_identity()->machine.id || objectid_served_until(machine.id));
	return machine;
}

static struct objectid_machine draw_numbered(const struct objectid_vmgenid *vm, u32 number,
					     enum objectid_source source)
{
	struct objectid_machine machine = objectid_machine_draw(vm);

	lockdep_assert_held(&identity_lock);

	machine.id = number;
	machine.source = source;
	return machine;
}

/* A claim that races with this may mix old and new parts. Its lane keeps it unique. */
static void set_machine(struct objectid_machine machine)
{
	struct objectid_machine *present = &locked_identity()->machine;

	WRITE_ONCE(present->id, machine.id);
	WRITE_ONCE(present->base, machine.base);
	WRITE_ONCE(present->offset, machine.offset);
	present->source = machine.source;
	present->lost_number = machine.lost_number;

	/*
	 * Pairs with a claim's cmpxchg. Either the claim sees the new field, or
	 * the caller's next look at the latest second sees the claim.
	 */
	smp_mb();
}

/* Ends every lease and every run that userspace keeps, and wakes whoever polls. */
static void announce(void)
{
	lockdep_assert_held(&identity_lock);

	objectid_generation_advance();
	if (watched)
		sysfs_notify_dirent(watched);
}

/* Returns the identity that was in effect, for retire(). */
static struct objectid_identity *publish(struct objectid_identity *new,
					 struct objectid_machine machine)
{
	struct objectid_identity *old = locked_identity();

	new->machine = machine;
	rcu_assign_pointer(identity, new);
	announce();
	return old;
}

static void retire(struct objectid_identity *old)
{
	lockdep_assert_held(&change_mutex);

	/* Only once no claim is under way is the latest second final. */
	synchronize_rcu();
	objectid_served_note(old->machine.id, objectid_lanes_latest(&old->lanes));
	pr_info("machine 0x%06x, was 0x%06x\n", objectid_identity_machine().id, old->machine.id);
	vfree(old);
}

static int randomize(void)
{
	struct objectid_identity *old, *new = alloc_identity();

	if (!new)
		return -ENOMEM;

	spin_lock_irq(&identity_lock);
	old = publish(new, draw_random(&objectid_vmgenid_seen));
	spin_unlock_irq(&identity_lock);

	retire(old);
	return 0;
}

/* Every clone has a copy of the caller, and would take the same number. */
static int refuse_in_clone(u32 number)
{
	pr_warn("number 0x%06x refused: the VM was cloned meanwhile\n", number);
	return -ECANCELED;
}

/* The field is @number already. Only its lanes know what it has served, so they stay. */
static int adopt(u32 number, u32 floor, unsigned long clones_before)
{
	bool cloned;

	spin_lock_irq(&identity_lock);
	cloned = clones != clones_before;
	if (!cloned) {
		locked_identity()->machine.source = OBJECTID_ASSIGNED;
		locked_identity()->machine.lost_number = false;
		WRITE_ONCE(locked_identity()->lanes.floor, floor);
		announce();
	}
	spin_unlock_irq(&identity_lock);

	if (cloned)
		return refuse_in_clone(number);
	pr_info("machine 0x%06x, now as an assigned number\n", number);
	return 0;
}

static int replace(u32 number, u32 floor, unsigned long clones_before)
{
	struct objectid_identity *old = NULL, *new = alloc_identity();
	const struct objectid_vmgenid *vm = &objectid_vmgenid_seen;

	if (!new)
		return -ENOMEM;
	new->lanes.floor = floor;

	spin_lock_irq(&identity_lock);
	if (clones == clones_before)
		old = publish(new, draw_numbered(vm, number, OBJECTID_ASSIGNED));
	spin_unlock_irq(&identity_lock);

	if (!old) {
		vfree(new);
		return refuse_in_clone(number);
	}
	retire(old);
	return 0;
}

static int assign(u32 number, unsigned long clones_before)
{
	struct objectid_machine present;
	u32 floor;
	int err;

	if (objectid_identity_clones() != clones_before)
		return refuse_in_clone(number);
	present = objectid_identity_machine();
	if (present.id == number && present.source == OBJECTID_ASSIGNED)
		return 0;

	/* A clone that is made after this refresh loses the number before it serves an id. */
	err = objectid_served_await(number, &floor) ?: objectid_identity_refresh(false);
	if (err)
		return err;
	if (present.id == number)
		return adopt(number, floor, clones_before);
	return replace(number, floor, clones_before);
}

/* Return: 0, -ENOMEM or -ERESTARTSYS. A failure changes nothing. */
int objectid_identity_randomize(void)
{
	int err;

	if (mutex_lock_interruptible(&change_mutex))
		return -ERESTARTSYS;
	err = randomize();
	mutex_unlock(&change_mutex);
	return err;
}

/**
 * objectid_identity_assign() - make a number the machine field
 * @number: the number
 * @clones_before: the count of clones when @number was chosen
 *
 * Return: 0, -ENOMEM, -ERESTARTSYS, or a logged refusal: -EBUSY, -ECANCELED, -EOVERFLOW.
 */
int objectid_identity_assign(u32 number, unsigned long clones_before)
{
	int err;

	if (mutex_lock_interruptible(&change_mutex))
		return -ERESTARTSYS;
	err = assign(number, clones_before);
	mutex_unlock(&change_mutex);
	return err;
}

/*
 * Waits for the change under way. Whoever has seen a field go can then find its
 * last second in served.c. Return: 0 or -ERESTARTSYS.
 */
int objectid_identity_settle(void)
{
	if (mutex_lock_interruptible(&change_mutex))
		return -ERESTARTSYS;
	mutex_unlock(&change_mutex);
	return 0;
}

/*
 * Any context. Of all who see one clone, the first acts and the rest wait for it.
 * The lock also keeps the identity from being retired, and has the old field noted
 * by the time that @clones shows the clone.
 */
static void notice_clone(void)
{
	struct objectid_machine old, new;
	struct objectid_lanes *lanes;
	struct objectid_vmgenid vm;
	unsigned long flags;

	spin_lock_irqsave(&identity_lock, flags);
	if (!objectid_vmgenid_is_new(&vm)) {
		spin_unlock_irqrestore(&identity_lock, flags);
		return;
	}

	lanes = &locked_identity()->lanes;
	old = locked_identity()->machine;
	new = old.source == OBJECTID_PARAMETER ? draw_numbered(&vm, old.id, old.source) :
						 draw_random(&vm);
	new.lost_number = old.lost_number || old.source == OBJECTID_ASSIGNED;
	set_machine(new);

	/* If the field stays, only the base parts the clones, and it applies as a second starts. */
	if (new.id == old.id)
		objectid_lanes_end_second(lanes);
	else
		objectid_served_note(old.id, objectid_lanes_latest(lanes));
	clones++;
	announce();
	/* Last: from here on, readers pass without taking the lock. */
	objectid_vmgenid_mark_seen(&vm);
	spin_unlock_irqrestore(&identity_lock, flags);

	if (old.source == OBJECTID_PARAMETER)
		pr_warn("VM cloned with machine_id=0x%06x: ids may collide until each clone has its own\n",
			old.id);
	else if (old.source == OBJECTID_ASSIGNED)
		pr_warn("VM cloned: machine 0x%06x; gave up the number 0x%06x\n", new.id, old.id);
	else
		pr_info("VM cloned: machine 0x%06x\n", new.id);
}

static int objectid_clone_reported(struct notifier_block *nb, unsigned long action, void *data)
{
	notice_clone();
	return NOTIFY_OK;
}

static struct notifier_block clone_notifier = { .notifier_call = objectid_clone_reported };

/* The first draw. An earlier load with this machine_id= may have used @load_second. */
static int start(bool nowait)
{
	const struct objectid_vmgenid *vm = &objectid_vmgenid_seen;
	bool pinned = objectid_params.pinned, first;
	u32 number = objectid_params.machine_id;
	int err;

	if (nowait && (!rng_is_initialized() || (pinned && objectid_clock_now() == load_second)))
		return -EAGAIN;
	err = wait_for_random_bytes();
	if (!err && pinned)
		err = objectid_clock_wait(load_second);
	if (err)
		return err;

	spin_lock_irq(&identity_lock);
	first = !started;
	if (first) {
		set_machine(pinned ? draw_numbered(vm, number, OBJECTID_PARAMETER) :
				     draw_random(vm));
		/* Pairs with the acquire in objectid_identity_refresh(). */
		smp_store_release(&started, true);
	}
	spin_unlock_irq(&identity_lock);

	if (first)
		pr_info("machine 0x%06x\n", objectid_identity_machine().id);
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

struct objectid_machine objectid_identity_machine(void)
{
	struct objectid_machine machine;

	spin_lock_irq(&identity_lock);
	machine = locked_identity()->machine;
	spin_unlock_irq(&identity_lock);
	return machine;
}

u32 objectid_identity_latest(void)
{
	u32 latest;

	rcu_read_lock();
	latest = objectid_lanes_latest(&rcu_dereference(identity)->lanes);
	rcu_read_unlock();
	return latest;
}

unsigned long objectid_identity_clones(void)
{
	unsigned long count;

	spin_lock_irq(&identity_lock);
	count = clones;
	spin_unlock_irq(&identity_lock);
	return count;
}

/* Has each change wake those who poll the sysfs file @node, and takes over its reference. */
void objectid_identity_watch(struct kernfs_node *node)
{
	spin_lock_irq(&identity_lock);
	watched = node;
	spin_unlock_irq(&identity_lock);
}

int __init objectid_identity_init(void)
{
	struct objectid_identity *first = alloc_identity();
	int err;

	if (!first)
		return -ENOMEM;
	/* For a clone that is noticed before the first draw. */
	if (objectid_params.pinned) {
		first->machine.id = objectid_params.machine_id;
		first->machine.source = OBJECTID_PARAMETER;
	}
	RCU_INIT_POINTER(identity, first);
	load_second = objectid_clock_now();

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
