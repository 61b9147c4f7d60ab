// SPDX-License-Identifier: GPL-2.0-only
/*
 * Waiting for the next second.
 */

#include <linux/hrtimer.h>
#include <linux/sched/signal.h>

#include "clock.h"

/**
 * objectid_clock_wait() - sleep until the clock leaves a second, either way
 * @second: what objectid_clock_now() returned
 *
 * The naps are relative, so a clock set back does not lengthen them.
 *
 * Return: 0, or -ERESTARTSYS on a signal.
 */
int objectid_clock_wait(time64_t second)
{
	struct timespec64 now;
	ktime_t nap;

	for (;;) {
		ktime_get_coarse_real_ts64(&now);
		if (now.tv_sec != second)
			return 0;
		if (signal_pending(current))
			return -ERESTARTSYS;

		/* The coarse clock moves only with the timer tick: don't spin. */
		nap = max_t(ktime_t, NSEC_PER_SEC - now.tv_nsec, NSEC_PER_MSEC);
		set_current_state(TASK_INTERRUPTIBLE);
		schedule_hrtimeout(&nap, HRTIMER_MODE_REL);
	}
}
