// SPDX-License-Identifier: GPL-2.0-only
/*
 * A lane is one atomic word for each process field. It holds a second and the
 * next counter value of that second.
 *
 * No id repeats, because (second, next) only ever grows, and a run belongs to
 * the one caller whose compare-and-swap moved the lane across it. Nothing else
 * in the module is needed for that.
 */

#include <linux/atomic.h>
#include <linux/bitfield.h>
#include <linux/bitops.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/random.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "clock.h"
#include "lane.h"
#include "machine.h"

#define LANE_SECOND	GENMASK_ULL(63, 32)
#define LANE_TICK	GENMASK_ULL(31, 25)	/* the clock's low bits as that second began */
#define LANE_NEXT	GENMASK_ULL(24, 0)	/* used up from COUNTER_END on */

#define NR_LANES	(U16_MAX + 1)
#define COUNTER_END	(1U << 24)
#define JITTER		1024

static atomic64_t *lanes __read_mostly;
static DEFINE_PER_CPU(unsigned long, claims_ahead);

/* Neighbouring pids are often busy together: keep them 128 bytes apart. */
static atomic64_t *lane_of(u16 process)
{
	return &lanes[rol16(process, 4)];
}

static u64 tick_of(time64_t now)
{
	return now & FIELD_MAX(LANE_TICK);
}

/*
 * The base stays the same from second to second, so that two hosts that share a
 * machine field stay apart. The jitter blurs how many this second has had.
 */
static u32 first_counter(void)
{
	return objectid_machine_base() + get_random_u32() % JITTER;
}

/**
 * objectid_lane_claim() - take a run from the calling process's lane
 * @run: the run, of at least one id
 * @want: the most ids to take
 * @clock: the clock's second that decided the outcome
 *
 * Return: 0, -EAGAIN if the lane is used up while the clock stays at @clock,
 * or -EOVERFLOW if the second does not fit an id.
 */
int objectid_lane_claim(struct objectid_run *run, u32 want, time64_t *clock)
{
	u16 process = task_tgid_nr(current);
	atomic64_t *lane = lane_of(process);
	u64 old, new, second, tick;
	u32 next, count;
	time64_t now;

	do {
		/*
		 * Read the clock after the word; pairs with the cmpxchg below.
		 * A reading older than the word would look like a clock set back.
		 */
		old = atomic64_read_acquire(lane);
		now = objectid_clock_now();
		*clock = now;

		second = FIELD_GET(LANE_SECOND, old);
		next = FIELD_GET(LANE_NEXT, old);
		tick = FIELD_GET(LANE_TICK, old);

		if (now > second || next >= COUNTER_END || !old) {
			/*
			 * A used-up lane that is ahead of the clock cannot wait for
			 * the clock to pass it. It moves on by one second a tick.
			 */
			if (now > second || !old)
				second = now;
			else if (now < second && tick != tick_of(now))
				second++;
			else
				return -EAGAIN;

			if (second > U32_MAX)
				return -EOVERFLOW;
			tick = tick_of(now);
			next = first_counter();
		}

		count = min(want, COUNTER_END - next);
		new = FIELD_PREP(LANE_SECOND, second) | FIELD_PREP(LANE_TICK, tick) |
		      FIELD_PREP(LANE_NEXT, next + count);
	} while (atomic64_cmpxchg(lane, old, new) != old);

	if (second > now)
		this_cpu_inc(claims_ahead);

	run->seconds = cpu_to_be32(second);
	run->middle = cpu_to_be32(objectid_machine_id() << 8 | process >> 8);
	run->tail = (u32)process << 24 | next;
	run->count = count;
	return 0;
}

/* Use up each lane's second, so that its next id counts from the present base. */
void objectid_lanes_end_second(void)
{
	unsigned int i;

	/*
	 * No claim leaves all these bits set, so one that has read the old base
	 * fails its cmpxchg, unless the lane was idle since the last clone. Pairs
	 * with the acquire of its next try.
	 */
	smp_mb__before_atomic();
	for (i = 0; i < NR_LANES; i++)
		atomic64_or(LANE_NEXT, &lanes[i]);
}

/* How many claims found their lane ahead of the clock. */
unsigned long objectid_lanes_ahead(void)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		/* A statistic: claims on other CPUs may or may not be in it. */
		sum += data_race(per_cpu(claims_ahead, cpu));
	return sum;
}

int objectid_lanes_init(void)
{
	lanes = kvcalloc(NR_LANES, sizeof(*lanes), GFP_KERNEL);
	return lanes ? 0 : -ENOMEM;
}

void objectid_lanes_exit(void)
{
	kvfree(lanes);
}
