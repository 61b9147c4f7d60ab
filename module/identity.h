/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OBJECTID_IDENTITY_H
#define OBJECTID_IDENTITY_H

#include <linux/time64.h>

#include "machine.h"
#include "run.h"

struct kernfs_node;

int objectid_identity_init(void);
void objectid_identity_watch(struct kernfs_node *node);
void objectid_identity_exit(void);

/* Call this before any of those below, on behalf of userspace. */
int objectid_identity_refresh(bool nowait);

int objectid_identity_claim(struct objectid_run *run, u32 want, time64_t *clock);
int objectid_identity_randomize(void);
int objectid_identity_assign(u32 number, unsigned long clones_before);
int objectid_identity_settle(void);

struct objectid_machine objectid_identity_machine(void);
u32 objectid_identity_latest(void);
unsigned long objectid_identity_clones(void);

#endif
