// SPDX-License-Identifier: GPL-2.0-only
/*
 * /sys/class/misc/objectid/
 */

#include <linux/capability.h>
#include <linux/device.h>
#include <linux/string.h>

#include "compat.h"
#include "identity.h"
#include "lane.h"
#include "lease.h"
#include "params.h"
#include "served.h"
#include "sysfs.h"
#include "vmgenid.h"

/* The root of a user namespace may have a writable /sys, and does not count. */
static int begin_write(const char *buf, size_t count)
{
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	return strlen(buf) == count ? objectid_identity_refresh(false) : -EINVAL;
}

static ssize_t machine_id_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return objectid_identity_refresh(false) ?:
	       sysfs_emit(buf, "0x%06x\n", objectid_identity_machine().id);
}

/* "NUMBER", or "NUMBER clones=COUNT" from a caller that chose it when "clones" showed COUNT. */
static int assign(const char *buf)
{
	/* Read before the change waits, as a snapshot may be taken meanwhile. */
	unsigned long clones = objectid_identity_clones();
	const char *condition = strchr(buf, ' ');
	char text[16];
	u32 number;

	if (condition) {
		size_t len = condition - buf, prefix = str_has_prefix(condition, " clones=");

		if (len >= sizeof(text) || !prefix || kstrtoul(condition + prefix, 10, &clones))
			return -EINVAL;
		strscpy(text, buf, len + 1);
		buf = text;
	}
	return objectid_parse_number(buf, &number) ?: objectid_identity_assign(number, clones);
}

static ssize_t machine_id_store(struct device *dev, struct device_attribute *attr,
				const char *buf, size_t count)
{
	int err = begin_write(buf, count);

	if (!err)
		err = sysfs_streq(buf, "random") ? objectid_identity_randomize() : assign(buf);
	return err ?: (ssize_t)count;
}
static DEVICE_ATTR_RW(machine_id);

static ssize_t machine_source_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	static const char *const names[] = {
		[OBJECTID_RANDOM]	= "random",
		[OBJECTID_PARAMETER]	= "parameter",
		[OBJECTID_ASSIGNED]	= "assigned",
	};

	return objectid_identity_refresh(false) ?:
	       sysfs_emit(buf, "%s\n", names[objectid_identity_machine().source]);
}
static DEVICE_ATTR_RO(machine_source);

static ssize_t latest_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return objectid_identity_refresh(false) ?:
	       sysfs_emit(buf, "%u\n", objectid_identity_latest());
}
static DEVICE_ATTR_RO(latest);

static ssize_t served_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return objectid_identity_refresh(false) ?: objectid_identity_settle() ?:
	       objectid_served_show(buf);
}

/* One line as it is shown, to bring back what an earlier load knew. Second 0 forgets. */
static ssize_t served_store(struct device *dev, struct device_attribute *attr, const char *buf,
			    size_t count)
{
	u32 id = OBJECTID_SERVED_OTHERS, second;
	char line[32], *rest = line;
	int err = begin_write(buf, count);

	if (err)
		return err;
	if (strscpy(line, buf, sizeof(line)) < 0)
		return -EINVAL;

	strsep(&rest, " ");
	if (!rest || kstrtou32(rest, 10, &second) ||
	    (strcmp(line, "others") && objectid_parse_number(line, &id)))
		return -EINVAL;

	if (second)
		objectid_served_note(id, second);
	else
		objectid_served_forget(id);
	return count;
}
static DEVICE_ATTR_RW(served);

static ssize_t clones_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return objectid_identity_refresh(false) ?:
	       sysfs_emit(buf, "%lu\n", objectid_identity_clones());
}
static DEVICE_ATTR_RO(clones);

static ssize_t lost_number_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return objectid_identity_refresh(false) ?:
	       sysfs_emit(buf, "%d\n", objectid_identity_machine().lost_number);
}
static DEVICE_ATTR_RO(lost_number);

static ssize_t clone_reports_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%d\n", OBJECTID_HAVE_CLONE_REPORTS);
}
static DEVICE_ATTR_RO(clone_reports);

static ssize_t clone_detection_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", objectid_vmgenid_detection());
}
static DEVICE_ATTR_RO(clone_detection);

static ssize_t waits_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%lu\n", objectid_take_waits());
}
static DEVICE_ATTR_RO(waits);

static ssize_t ahead_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%lu\n", objectid_lanes_ahead());
}
static DEVICE_ATTR_RO(ahead);

static struct attribute *objectid_attrs[] = {
	&dev_attr_machine_id.attr,
	&dev_attr_machine_source.attr,
	&dev_attr_latest.attr,
	&dev_attr_served.attr,
	&dev_attr_clones.attr,
	&dev_attr_lost_number.attr,
	&dev_attr_clone_reports.attr,
	&dev_attr_clone_detection.attr,
	&dev_attr_waits.attr,
	&dev_attr_ahead.attr,
	NULL
};

static const struct attribute_group objectid_group = { .attrs = objectid_attrs };

const struct attribute_group *objectid_groups[] = { &objectid_group, NULL };

void __init objectid_sysfs_init(struct device *dev)
{
	objectid_identity_watch(sysfs_get_dirent(dev->kobj.sd, dev_attr_machine_id.attr.name));
}
