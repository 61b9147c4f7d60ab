// SPDX-License-Identifier: GPL-2.0-only
/*
 * The random draw of a machine field, a base and a pid offset.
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

/* One hash is cut into the three. */
#define DRAW_ID		GENMASK_ULL(23, 0)
#define DRAW_BASE	GENMASK_ULL(44, 24)
#define DRAW_OFFSET	GENMASK_ULL(60, 45)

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

/* Any context. */
struct objectid_machine objectid_machine_draw(const struct objectid_vmgenid *vm)
{
	u64 hash = fresh_hash(vm);

	return (struct objectid_machine){
		.id = FIELD_GET(DRAW_ID, hash),
		.base = FIELD_GET(DRAW_BASE, hash),
		.offset = objectid_params.mask_pid ? FIELD_GET(DRAW_OFFSET, hash) : 0,
		.source = OBJECTID_RANDOM,
	};
}
