// SPDX-License-Identifier: GPL-2.0-only
/*
 * What tells this host from others: the machine field of its ids, and the base
 * that its counters start from.
 */

#include <linux/ctype.h>
#include <linux/dmi.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/spinlock.h>
#include <linux/string.h>
#include <linux/utsname.h>

#include "machine.h"

#define MACHINE_MAX	0xffffff
#define BASE_MAX	0x1fffff

static DEFINE_SPINLOCK(draw_lock);
static bool pinned __read_mostly;
static u32 machine __read_mostly;
static u32 base __read_mostly;

static int set_machine_id(const char *text, const struct kernel_param *kp)
{
	/* Read as octal, host 010 of a numbered fleet would collide with host 8. */
	if (text[0] == '0' && isdigit(text[1])) {
		pr_err("machine_id=%s is ambiguous: drop the leading zeros, or write 0x for hex\n",
		       text);
		return -EINVAL;
	}
	if (!isdigit(text[0]) || kstrtou32(text, 0, &machine) || machine > MACHINE_MAX) {
		pr_err("machine_id=%s is not a number from 0 to %#x\n", text, MACHINE_MAX);
		return -EINVAL;
	}
	pinned = true;
	return 0;
}

static const struct kernel_param_ops machine_id_ops = { .set = set_machine_id };
module_param_cb(machine_id, &machine_id_ops, NULL, 0);
MODULE_PARM_DESC(machine_id, "The machine field, 0 to 0xffffff (default: random at each load)");

/* The identity still tells hosts apart if their random generators agree. */
static u32 hash_identity(void)
{
	struct {
		char uuid[40];
		char name[__NEW_UTS_LEN + 1];
	} identity __aligned(SIPHASH_ALIGNMENT) = {};
	siphash_key_t key;

	strscpy(identity.uuid, dmi_get_system_info(DMI_PRODUCT_UUID) ?: "", sizeof(identity.uuid));
	/* Modules cannot take uts_sem, and a torn name hashes as well as any. */
	data_race(strscpy(identity.name, init_utsname()->nodename, sizeof(identity.name)));

	get_random_bytes(&key, sizeof(key));
	return siphash(&identity, sizeof(identity), &key) & MACHINE_MAX;
}

/*
 * The lock keeps a draw made before a clone from overwriting one made after.
 * On device-tree guests, clones are reported from an interrupt.
 */
void objectid_machine_draw(void)
{
	unsigned long flags;

	spin_lock_irqsave(&draw_lock, flags);
	if (!pinned)
		WRITE_ONCE(machine, hash_identity());
	WRITE_ONCE(base, get_random_u32() & BASE_MAX);
	spin_unlock_irqrestore(&draw_lock, flags);
}

int objectid_machine_init(void)
{
	int err = wait_for_random_bytes();

	if (!err)
		objectid_machine_draw();
	return err;
}

bool objectid_machine_is_pinned(void)
{
	return pinned;
}

u32 objectid_machine_id(void)
{
	return READ_ONCE(machine);
}

u32 objectid_machine_base(void)
{
	return READ_ONCE(base);
}
