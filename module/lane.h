/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OBJECTID_LANE_H
#define OBJECTID_LANE_H

#include <linux/time64.h>

#include "run.h"

int objectid_lanes_init(void);
void objectid_lanes_exit(void);
void objectid_lanes_end_second(void);
unsigned long objectid_lanes_ahead(void);

int objectid_lane_claim(struct objectid_run *run, u32 want, time64_t *clock);

#endif
