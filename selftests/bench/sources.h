/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef BENCH_SOURCES_H
#define BENCH_SOURCES_H

#include <stdbool.h>
#include <stddef.h>

#define BATCH_IDS 4096

/* One way to get ids. */
struct source {
	const char *name;
	void (*make)(struct source *self, unsigned char *ids, long count);
	const char *path;	/* what it reads, if anything */
	long per_round;		/* how many ids take about as long as the others' */
	size_t size;		/* of one id */
	int baseline;		/* the source that it is measured against */
	int fd;
};

enum { READ_ONE, ZERO, URANDOM, PROC_UUID, READ_SYNC, BATCH, URANDOM_BATCH,
	GENERATE, BSON_PRIVATE, BSON_DEFAULT, XID, UUID_RANDOM, UUID_TIME, SOURCES };

extern struct source sources[SOURCES];

/* False if it needs a device that this host lacks. */
bool source_open(struct source *source);

/* From xid.go. One call makes them all, so that cgo's cost stays out. */
void make_xids(void *ids, long count);

double nanoseconds(void);

#endif
