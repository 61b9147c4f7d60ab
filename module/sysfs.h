/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OBJECTID_SYSFS_H
#define OBJECTID_SYSFS_H

#include <linux/sysfs.h>

extern const struct attribute_group *objectid_groups[];

void objectid_sysfs_init(struct device *dev);

#endif
