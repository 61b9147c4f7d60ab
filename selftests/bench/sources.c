// SPDX-License-Identifier: GPL-2.0-only
/* Ours and its peers, each called the way that its users call it. */

#include <bson.h>
#include <uuid/uuid.h>

#include "sources.h"
#include "util.h"

static void read_one(struct source *self, unsigned char *ids, long count)
{
	for (; count--; ids += ID_SIZE)
		must(read(self->fd, ids, ID_SIZE) == ID_SIZE);
}

/* A UUID as text. The file ends after one, hence the offset. */
static void pread_uuid(struct source *self, unsigned char *ids, long count)
{
	for (; count--; ids += self->size)
		must(pread(self->fd, ids, self->size, 0) > 0);
}

static void read_batches(struct source *self, unsigned char *ids, long count)
{
	for (ssize_t left = count * ID_SIZE, got; left; left -= got, ids += got) {
		got = read(self->fd, ids, left < BATCH_IDS * ID_SIZE ? left : BATCH_IDS * ID_SIZE);
		must(got > 0);
	}
}

static void generate(struct source *self, unsigned char *ids, long count)
{
	for (; count--; ids += ID_SIZE)
		must(!objectid_generate((struct objectid *)ids));
}

static void bson_with(bson_context_t *context, unsigned char *ids, long count)
{
	for (; count--; ids += ID_SIZE)
		bson_oid_init((bson_oid_t *)ids, context);
}

static void bson_private(struct source *self, unsigned char *ids, long count)
{
	static bson_context_t *context;

	if (!context)
		context = bson_context_new(BSON_CONTEXT_NONE);
	bson_with(context, ids, count);
}

static void bson_default(struct source *self, unsigned char *ids, long count)
{
	bson_with(NULL, ids, count);
}

static void xid(struct source *self, unsigned char *ids, long count)
{
	make_xids(ids, count);
}

static void uuid(struct source *self, unsigned char *ids, long count)
{
	for (; count--; ids += sizeof(uuid_t))
		(self == &sources[UUID_TIME] ? uuid_generate_time : uuid_generate_random)(ids);
}

#define PROC_UUID_PATH "/proc/sys/kernel/random/uuid"

struct source sources[] = {
	[READ_ONE] = { "read /dev/objectid", read_one, DEVICE, 8192, 12, READ_ONE },
	[ZERO] = { "read /dev/zero", read_one, "/dev/zero", 8192, 12, READ_ONE },
	[URANDOM] = { "read /dev/urandom", read_one, "/dev/urandom", 4096, 12, READ_ONE },
	[PROC_UUID] = { "read random/uuid", pread_uuid, PROC_UUID_PATH, 2048, 37, READ_ONE },
	[READ_SYNC] = { "read with O_SYNC", read_one, DEVICE, 8192, 12, READ_ONE },
	[BATCH] = { "batch /dev/objectid", read_batches, DEVICE, 131072, 12, BATCH },
	[URANDOM_BATCH] = { "batch /dev/urandom", read_batches, "/dev/urandom", 16384, 12, BATCH },
	[GENERATE] = { "objectid_generate", generate, NULL, 65536, 12, GENERATE },
	[BSON_PRIVATE] = { "libbson, private", bson_private, NULL, 65536, 12, GENERATE },
	[BSON_DEFAULT] = { "libbson, default", bson_default, NULL, 8192, 12, GENERATE },
	[XID] = { "rs/xid", xid, NULL, 32768, 12, GENERATE },
	[UUID_RANDOM] = { "libuuid, random", uuid, NULL, 128, 16, GENERATE },
	[UUID_TIME] = { "libuuid, time", uuid, NULL, 4096, 16, GENERATE },
};

bool source_open(struct source *source)
{
	if (source->path)
		source->fd = open(source->path, source == &sources[READ_SYNC] ? O_SYNC : 0);
	return source->fd >= 0;
}

double nanoseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1e9 + time.tv_nsec;
}
