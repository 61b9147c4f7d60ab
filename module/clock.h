/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OBJECTID_CLOCK_H
#define OBJECTID_CLOCK_H

#include <linux/time64.h>

int objectid_clock_wait(time64_t second);

#endif
