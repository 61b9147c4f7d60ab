/* SPDX-License-Identifier: MIT */
#ifndef CLI_HEALTH_H
#define CLI_HEALTH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sysfs.h"

#define MODULE_DIR "/sys/module/objectid/"

struct warning {
	const char *reason;	/* for programs */
	char *cause, *remedy;	/* allocated */
	bool fails_check;
};

/* What objectid status works out. The rest it copies from sysfs. */
struct health {
	int error;		/* why the device gives no id: a positive errno, or 0 */
	bool visible;		/* whether sysfs is, and so @machine and @clone_device are known */
	struct machine machine;
	bool clone_device;
	int64_t lead;		/* seconds by which the latest id is ahead of the clock, or 0 */
	bool configured;
	bool in_effect;		/* the host runs as configured */
	struct warning warnings[3];
	size_t nr_warnings;
};

extern const char command_version[];

/* health.c */

void examine(struct health *health);

/* metrics.c */

void print_metrics(const struct health *health);

#endif
