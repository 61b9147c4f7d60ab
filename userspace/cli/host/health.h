/* SPDX-License-Identifier: MIT */
#ifndef CLI_HEALTH_H
#define CLI_HEALTH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "wish.h"

#define MODULE_DIR "/sys/module/objectid/"

struct warning {
	const char *reason;	/* for programs */
	char *cause, *remedy;	/* allocated */
	bool fails_check;
};

/* What objectid status works out. The rest it copies from sysfs. */
struct health {
	int error;		/* why the device gives no id: a positive errno, or 0 */
	bool visible;		/* whether sysfs is, and so the next three are known */
	struct machine machine;
	bool clone_device;
	struct word clone_detection;
	int64_t lead;		/* seconds by which the latest id is ahead of the clock, or 0 */
	bool asked;		/* the configuration or root has asked for a field */
	bool in_effect;		/* and the host runs on it */
	struct address doubtful;	/* the address behind the number, if it is that */
	struct warning warnings[4];
	size_t nr_warnings;
};

/* A line of objectid status. */
struct attribute {
	const char *name;
	enum { TEXT, FLAG, NUMBER } type;
	const char *meaning;
	const char *metric;	/* NULL if the value is none by itself */
	struct word value;	/* empty if unknown; a flag's is 0 or 1 */
};

#define NR_ATTRIBUTES 13

extern const char command_version[];

/* health.c */

void examine(struct health *health);

/* status.c */

void list_attributes(struct attribute *list, const struct health *health);

/* metrics.c */

void print_metrics(const struct health *health);

#endif
