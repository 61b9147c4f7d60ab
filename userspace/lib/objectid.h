/* SPDX-License-Identifier: MIT */
/*
 * libobjectid: MongoDB-style ids from /dev/objectid. See libobjectid(3).
 *
 * There is no set-up call. Every function is thread-safe and async-signal-safe
 * and leaves errno alone. One that can fail returns 0 or a negative errno.
 * Only the two that generate need the device.
 */
#ifndef LIBOBJECTID_H
#define LIBOBJECTID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lengths of the text forms, without the terminating NUL. */
#define OBJECTID_HEX_LEN 24
#define OBJECTID_XID_LEN 20

struct objectid {
	unsigned char bytes[12];
};

struct objectid_fields {
	uint32_t seconds;	/* since 1970, UTC */
	uint32_t machine;	/* 24 bits */
	uint32_t pid;		/* 16 bits */
	uint32_t counter;	/* 24 bits */
};

/*
 * New ids: all that were asked for, or an error. Both wait out a used-up
 * second. objectid_generate(3) lists the errors.
 */
int objectid_generate(struct objectid *id);
int objectid_generate_many(struct objectid *ids, size_t count);

/*
 * Text out ends with a NUL. Text in is @len bytes and needs none; if it is not
 * an id, the result is -EINVAL and @id is unchanged.
 */
void objectid_to_hex(const struct objectid *id, char hex[OBJECTID_HEX_LEN + 1]);
void objectid_to_xid(const struct objectid *id, char xid[OBJECTID_XID_LEN + 1]);

/* Exactly 24 hex digits, in either case. */
int objectid_from_hex(struct objectid *id, const char *text, size_t len);
bool objectid_is_valid(const char *text, size_t len);

/* Also the pasted forms: "...", ObjectId("..."), {"$oid":"..."}, \x... and more. */
int objectid_parse(struct objectid *id, const char *text, size_t len);

/* Exactly what objectid_to_xid() can write. */
int objectid_from_xid(struct objectid *id, const char *text, size_t len);

/* To or from the byte order that early Java drivers printed: its own inverse. */
void objectid_babble(struct objectid *id);

/* The order of the bytes, which is that of the hex form and MongoDB's. */
int objectid_compare(const struct objectid *a, const struct objectid *b);
bool objectid_equal(const struct objectid *a, const struct objectid *b);

/* For hash tables: the same on every machine, and so not keyed. */
uint64_t objectid_hash(const struct objectid *id);

/* A field that does not fit gives -ERANGE, and @id is unchanged. */
void objectid_to_fields(const struct objectid *id, struct objectid_fields *fields);
int objectid_from_fields(struct objectid *id, const struct objectid_fields *fields);

/* The lowest id of a second, for range queries; -ERANGE outside 1970 to 2106. */
int objectid_from_time(struct objectid *id, int64_t seconds);

#ifdef __cplusplus
}
#endif

#endif /* LIBOBJECTID_H */
