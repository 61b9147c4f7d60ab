/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OBJECTID_MACHINE_H
#define OBJECTID_MACHINE_H

#include <linux/types.h>

int objectid_machine_init(void);
void objectid_machine_draw(void);

bool objectid_machine_is_pinned(void);
u32 objectid_machine_id(void);
u32 objectid_machine_base(void);

#endif
