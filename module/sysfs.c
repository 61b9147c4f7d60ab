// SPDX-License-Identifier: GPL-2.0-only
/*
 * /sys/class/misc/objectid/
 */

#include <linux/device.h>

#include "lane.h"
#include "lease.h"
#include "machine.h"
#include "sysfs.h"

static ssize_t machine_id_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "0x%06x\n", objectid_machine_id());
}
static DEVICE_ATTR_RO(machine_id);

static ssize_t machine_source_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", objectid_machine_is_pinned() ? "parameter" : "random");
}
static DEVICE_ATTR_RO(machine_source);

static ssize_t clone_reports_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%d\n", IS_ENABLED(CONFIG_VMGENID));
}
static DEVICE_ATTR_RO(clone_reports);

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
	&dev_attr_clone_reports.attr,
	&dev_attr_waits.attr,
	&dev_attr_ahead.attr,
	NULL
};

static const struct attribute_group objectid_group = { .attrs = objectid_attrs };

const struct attribute_group *objectid_groups[] = { &objectid_group, NULL };
