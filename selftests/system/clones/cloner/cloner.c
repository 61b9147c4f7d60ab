// SPDX-License-Identifier: GPL-2.0-only
/*
 * For test guests only. Writes to its parameters do what the hypervisor and the
 * vmgenid driver do for a clone, so that a test can order those steps, and race
 * thousands of them where snapshots give one in several seconds.
 */

#include <linux/acpi.h>
#include <linux/io.h>
#include <linux/irq_work.h>
#include <linux/module.h>

/* Changes one of the four 32-bit words of QEMU's generation id. */
static int change(const char *text, const struct kernel_param *kp)
{
	union acpi_object addr[3];
	struct acpi_buffer result = { sizeof(addr), addr };
	u32 *id, word;

	if (kstrtou32(text, 10, &word) || word > 3)
		return -EINVAL;
	if (ACPI_FAILURE(acpi_evaluate_object(NULL, "\\_SB.VGEN.ADDR", NULL, &result)))
		return -ENODEV;
	id = memremap(addr[0].package.elements[0].integer.value, 16, MEMREMAP_WB);
	if (!id)
		return -ENOMEM;
	WRITE_ONCE(id[word], READ_ONCE(id[word]) + 1);
	memunmap(id);
	return 0;
}

static unsigned long address;

/* The functions to call are not exported, so the value written is an address. */
static void call(struct irq_work *work)
{
	((void (*)(const void *, size_t))address)(&address, sizeof(address));
}

static int call_in_task(const char *text, const struct kernel_param *kp)
{
	int err = kstrtoul(text, 16, &address);

	if (!err)
		call(NULL);
	return err;
}

static int call_in_interrupt(const char *text, const struct kernel_param *kp)
{
	static struct irq_work work;
	int err = kstrtoul(text, 16, &address);

	if (err)
		return err;
	init_irq_work(&work, call);
	irq_work_queue(&work);
	irq_work_sync(&work);
	return 0;
}

module_param_call(change, change, NULL, NULL, 0200);
module_param_call(task, call_in_task, NULL, NULL, 0200);
module_param_call(interrupt, call_in_interrupt, NULL, NULL, 0200);

MODULE_DESCRIPTION("Plays the hypervisor's part in a clone, for tests");
MODULE_LICENSE("GPL");
