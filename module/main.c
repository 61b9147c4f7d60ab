// SPDX-License-Identifier: GPL-2.0-only
/*
 * objectid: 12-byte MongoDB-style ids that do not repeat, from /dev/objectid.
 *
 * Ids flow from the clock and machine.c through lane.c (no repeats) and lease.c
 * (speed and order) to device.c. docs/design.md gives the reasons.
 */

#include <linux/module.h>
#include <linux/notifier.h>
#include <linux/random.h>

#include "clock.h"
#include "compat.h"
#include "device.h"
#include "lane.h"
#include "machine.h"
#include "page.h"

static int objectid_cloned(struct notifier_block *nb, unsigned long action, void *data)
{
	bool pinned = objectid_machine_is_pinned();

	objectid_machine_draw();
	/* Only the base tells such clones apart, and it applies as a second starts. */
	if (pinned)
		objectid_lanes_end_second();
	objectid_generation_advance();

	if (pinned)
		pr_warn("VM cloned with machine_id=0x%06x: ids may collide until each clone has its own\n",
			objectid_machine_id());
	else
		pr_info("VM cloned: machine 0x%06x\n", objectid_machine_id());
	return NOTIFY_OK;
}

static struct notifier_block clone_notifier = { .notifier_call = objectid_cloned };

static int __init objectid_init(void)
{
	int err;

	/* An earlier load with this machine_id may have used the present second. */
	if (objectid_machine_is_pinned()) {
		err = objectid_clock_wait(objectid_clock_now());
		if (err)
			return err;
	}

	err = objectid_lanes_init();
	if (err)
		return err;
	err = objectid_page_init();
	if (err)
		goto exit_lanes;
	/* Listen before the first draw, so that no clone keeps that draw. */
	err = register_random_vmfork_notifier(&clone_notifier);
	if (err)
		goto exit_page;
	err = objectid_machine_init();
	if (err)
		goto unregister;
	err = objectid_device_init();
	if (err)
		goto unregister;

	pr_info("machine 0x%06x\n", objectid_machine_id());
	return 0;

unregister:
	unregister_random_vmfork_notifier(&clone_notifier);
exit_page:
	objectid_page_exit();
exit_lanes:
	objectid_lanes_exit();
	return err;
}
module_init(objectid_init);

static void __exit objectid_exit(void)
{
	objectid_device_exit();
	unregister_random_vmfork_notifier(&clone_notifier);
	objectid_page_exit();
	objectid_lanes_exit();
}
module_exit(objectid_exit);

MODULE_DESCRIPTION("MongoDB-style ids that do not repeat");
MODULE_LICENSE("GPL");
MODULE_VERSION(OBJECTID_VERSION);
MODULE_SOFTDEP("pre: vmgenid");
