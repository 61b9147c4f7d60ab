/* SPDX-License-Identifier: MIT */
/*
 * Where runs of ids come from. Each function returns 0 or a negative errno, is
 * async-signal-safe, and may change errno.
 */
#ifndef OBJECTID_SOURCE_H
#define OBJECTID_SOURCE_H

#include <linux/objectid.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

/* What a child of any kind of fork finds zeroed. */
struct process {
	_Atomic unsigned long epoch;	/* never 0, and never one that an ancestor had */
	_Atomic uint64_t fallback;	/* five random bytes and a counter */
};

int objectid_process(struct process **process);

/* Sets *page to the device's page, which stays mapped for good. */
int objectid_device_page(const struct objectid_page **page);
int objectid_device_reserve(struct objectid_reserve *reserve);

bool objectid_fallback_applies(int err);
int objectid_fallback_reserve(struct process *process, struct objectid_reserve *reserve);

#pragma GCC visibility pop

#endif
