/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OBJECTID_DEVICE_H
#define OBJECTID_DEVICE_H

int objectid_device_init(void);
void objectid_device_exit(void);

#endif
