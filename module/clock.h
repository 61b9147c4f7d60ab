/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OBJECTID_CLOCK_H
#define OBJECTID_CLOCK_H

#include <linux/ktime.h>

/*
 * Not ktime_get_real_seconds(): that skips the seqcount, so for a moment it can
 * still give the last second when the vDSO's time() already gives the next.
 */
static inline time64_t objectid_clock_now(void)
{
	struct timespec64 now;

	ktime_get_coarse_real_ts64(&now);
	return now.tv_sec;
}

int objectid_clock_wait(time64_t second);

#endif
