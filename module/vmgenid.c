// SPDX-License-Identifier: GPL-2.0-only
/*
 * The VM's generation id: 16 bytes of guest memory that the hypervisor rewrites
 * before any CPU of a clone runs.
 *
 * The kernel's own report of that comes too late for a busy reader, and on many
 * kernels not at all. So where ACPI says where the bytes are, each read compares
 * them, and the report is only one more occasion to compare. Elsewhere, and with
 * vmgenid_read=0, the report is all there is.
 */

#include <linux/acpi.h>
#include <linux/io.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "compat.h"
#include "params.h"
#include "vmgenid.h"

struct objectid_vmgenid objectid_vmgenid_seen __read_mostly;
const struct objectid_vmgenid *objectid_vmgenid_live __read_mostly = &objectid_vmgenid_seen;

bool objectid_vmgenid_is_mapped(void)
{
	return IS_ENABLED(CONFIG_ACPI) && objectid_vmgenid_live != &objectid_vmgenid_seen;
}

static int has_driver(struct device *dev, void *unused)
{
	bool has;

	/* The name is in the driver's module, which must not go meanwhile. */
	device_lock(dev);
	has = !strcmp(dev_driver_string(dev), "vmgenid");
	device_unlock(dev);
	return has;
}

#ifdef CONFIG_ACPI
static const char *const acpi_ids[] = { "VM_GEN_COUNTER", "VMGENCTR" };

/* ADDR returns the low and the high half of the address. Return: that, or 0. */
static u64 __init address_of(acpi_handle device)
{
	struct acpi_buffer result = { ACPI_ALLOCATE_BUFFER };
	union acpi_object *object, *halves;
	u64 address = 0;

	if (ACPI_FAILURE(acpi_evaluate_object(device, "ADDR", NULL, &result)))
		return 0;

	object = result.pointer;
	if (object && object->type == ACPI_TYPE_PACKAGE && object->package.count == 2) {
		halves = object->package.elements;
		if (halves[0].type == ACPI_TYPE_INTEGER && halves[1].type == ACPI_TYPE_INTEGER)
			address = halves[0].integer.value | halves[1].integer.value << 32;
	}
	kfree(object);
	return address;
}

static acpi_status __init map_device(acpi_handle device, u32 level, void *context, void **result)
{
	u64 address = address_of(device);
	void *live;

	if (!address || !IS_ALIGNED(address, 8) || address != (resource_size_t)address) {
		pr_warn("ACPI gives no usable address for the VM's generation id\n");
		return AE_OK;
	}

	live = memremap(address, sizeof(struct objectid_vmgenid), MEMREMAP_WB);
	if (!live) {
		pr_warn("cannot map the VM's generation id\n");
		return AE_OK;
	}
	objectid_vmgenid_live = live;
	return AE_CTRL_TERMINATE;
}

static void __init find_in_acpi(void)
{
	unsigned int i;

	/* A confidential guest would map the hypervisor's plain text as if it were encrypted. */
	if (acpi_disabled || !objectid_params.vmgenid_read || objectid_memory_is_encrypted())
		return;
	for (i = 0; i < ARRAY_SIZE(acpi_ids) && !objectid_vmgenid_is_mapped(); i++)
		acpi_get_devices(acpi_ids[i], map_device, NULL, NULL);
}

/* Before Linux 6.10, the kernel's driver binds to ACPI's own device. */
static bool is_bound_in_acpi(void)
{
	struct acpi_device *device;
	bool bound = false;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(acpi_ids) && !acpi_disabled; i++) {
		device = acpi_dev_get_first_match_dev(acpi_ids[i], NULL, -1);
		if (device) {
			bound |= has_driver(&device->dev, NULL);
			put_device(&device->dev);
		}
	}
	return bound;
}
#else
static void __init find_in_acpi(void)
{
}

static bool is_bound_in_acpi(void)
{
	return false;
}
#endif

/**
 * objectid_vmgenid_is_new() - tell whether a sign of a clone is still to be acted on
 * @copy: the generation id, or zeros if it is not mapped
 *
 * Calls of this and of objectid_vmgenid_mark_seen() must not overlap.
 *
 * Return: false if this id has been seen. With none to compare, every report is new.
 */
bool objectid_vmgenid_is_new(struct objectid_vmgenid *copy)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(copy->words); i++)
		copy->words[i] = READ_ONCE(objectid_vmgenid_live->words[i]);
	return !objectid_vmgenid_is_mapped() || memcmp(copy, &objectid_vmgenid_seen, sizeof(*copy));
}

void objectid_vmgenid_mark_seen(const struct objectid_vmgenid *copy)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(copy->words); i++)
		/*
		 * Whoever finds the id seen must find the new generation too.
		 * Pairs with the acquire in objectid_vmgenid_changed().
		 */
		smp_store_release(&objectid_vmgenid_seen.words[i], copy->words[i]);
}

static bool is_bound(void)
{
	return bus_for_each_dev(&platform_bus_type, NULL, NULL, has_driver) > 0 ||
	       is_bound_in_acpi();
}

/* When a clone will be noticed. */
const char *objectid_vmgenid_detection(void)
{
	if (objectid_vmgenid_is_mapped())
		return "read";
	return OBJECTID_HAVE_CLONE_REPORTS && is_bound() ? "report" : "none";
}

static void unmap(void)
{
	if (objectid_vmgenid_is_mapped())
		memunmap((void *)objectid_vmgenid_live);
}

int __init objectid_vmgenid_init(struct notifier_block *notifier)
{
	struct objectid_vmgenid first;
	int err;

	find_in_acpi();
	objectid_vmgenid_is_new(&first);
	objectid_vmgenid_mark_seen(&first);

	err = register_random_vmfork_notifier(notifier);
	if (err)
		unmap();
	return err;
}

void objectid_vmgenid_exit(struct notifier_block *notifier)
{
	unregister_random_vmfork_notifier(notifier);
	unmap();
}
