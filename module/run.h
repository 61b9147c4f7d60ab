/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OBJECTID_RUN_H
#define OBJECTID_RUN_H

#include <asm/byteorder.h>
#include <linux/types.h>

/* An id, as the two words that are cheapest to write. */
struct objectid {
	__be64 head;	/* seconds, machine, high byte of the process */
	__be32 tail;	/* low byte of the process, counter */
} __packed __aligned(4);

/* Consecutive ids. The counter never wraps in a run, so only @tail moves. */
struct objectid_run {
	__be64 head;
	u32 tail;
	u32 count;
};

static inline void objectid_run_pop(struct objectid_run *run, struct objectid *id)
{
	id->head = run->head;
	id->tail = cpu_to_be32(run->tail++);
	run->count--;
}

#endif
