// SPDX-License-Identifier: GPL-2.0-only
/*
 * The random draw of a machine field, a base and a pid offset.
 *
 * A new random field may start with empty lanes, in seconds that an earlier one
 * has served, so no field may come twice. The fields are therefore steps of a walk
 * from a random start, by a random odd stride, which visits each of the 2^24 once.
 */

#include <linux/bitfield.h>
#include <linux/dmi.h>
#include <linux/ktime.h>
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/string.h>
#include <linux/timex.h>
#include <linux/utsname.h>

#include "machine.h"
#include "params.h"
#include "vmgenid.h"

#define DRAW_BASE	GENMASK_ULL(20, 0)
#define DRAW_OFFSET	GENMASK_ULL(47, 32)

static u32 walk, stride;

/*
 * The random key alone is not enough: clones share the kernel's generator until
 * it next reseeds. The generation id tells them apart, or else the cycle counter
 * and the time do, as the UUID and the name do hosts with a poor generator.
 */
static u64 fresh_hash(const struct objectid_vmgenid *vm)
{
	struct {
		struct objectid_vmgenid vm;
		u64 cycles;
		u64 time;
		char uuid[40];
		char name[__NEW_UTS_LEN + 1];
	} host __aligned(SIPHASH_ALIGNMENT) = {
		.vm = *vm,
		.cycles = random_get_entropy(),
		.time = ktime_get_real_ns(),
	};
	siphash_key_t key;

	strscpy(host.uuid, dmi_get_system_info(DMI_PRODUCT_UUID) ?: "", sizeof(host.uuid));
	/* Modules cannot take uts_sem, and a torn name hashes as well as any. */
	data_race(strscpy(host.name, init_utsname()->nodename, sizeof(host.name)));

	get_random_bytes(&key, sizeof(key));
	return siphash(&host, offsetofend(typeof(host), name), &key);
}

/* Starts a new walk, so that two copies of one VM part. */
void objectid_machine_reseed(const struct objectid_vmgenid *vm)
{
	u64 hash = fresh_hash(vm);

	walk = lower_32_bits(hash);
	stride = upper_32_bits(hash) | 1;
}

struct objectid_machine objectid_machine_numbered(const struct objectid_vmgenid *vm, u32 number,
						  enum objectid_source source)
{
	u64 hash = fresh_hash(vm);

	return (struct objectid_machine){
		.id = number,
		.base = FIELD_GET(DRAW_BASE, hash),
		.offset = objectid_params.mask_pid ? FIELD_GET(DRAW_OFFSET, hash) : 0,
		.source = source,
	};
}

/* The next random field that is neither the @present one nor the last @number. */
struct objectid_machine objectid_machine_next(const struct objectid_vmgenid *vm, u32 present,
					      u32 number)
{
	do {
		walk = (walk + stride) & OBJECTID_MACHINE_MAX;
	} while (walk == present || walk == number);
	return objectid_machine_numbered(vm, walk, OBJECTID_RANDOM);
}
