// SPDX-License-Identifier: MIT
/* objectid status --prometheus. What cannot be known is left out, and never given as 0. */

#include <inttypes.h>
#include <string.h>

#include "../cli.h"
#include "health.h"

static const struct copied {
	const char *name, *path, *help;
} copied[] = {
	{ "latest_timestamp_seconds", SYSFS "latest", "The latest second that an id carries." },
	{ "clone_reports", SYSFS "clone_reports", "Whether the kernel can report a cloned VM." },
	{ "clones_total", SYSFS "clones", "Times the kernel reported a cloned VM." },
	{ "waits_total", SYSFS "waits", "Times a reader waited for the next second." },
	{ "ahead_total", SYSFS "ahead", "Times a process field was ahead of the clock." },
};

/* Leaves the line open after the metric's name. */
static void begin(const char *name, const char *help)
{
	out_printf("# HELP objectid_%s %s\n# TYPE objectid_%s %s\nobjectid_%s", name, help, name,
		   strstr(name, "_total") ? "counter" : "gauge", name);
}

static void gauge(const char *name, const char *help, int64_t value)
{
	begin(name, help);
	out_printf(" %" PRId64 "\n", value);
}

static void print_details(const struct health *health)
{
	struct word mask_pid = read_word(MODULE_DIR "parameters/mask_pid");

	begin("machine_info", "The machine field, and where it came from.");
	out_printf("{machine_id=\"0x%06x\",machine_source=\"%s\"} 1\n", health->machine.field,
		   health->machine.source.text);
	if (*mask_pid.text)
		gauge("mask_pid", "Whether the process field has a secret offset.",
		      *mask_pid.text == 'Y');
	gauge("clone_device", "Whether a generation-id device is bound.", health->clone_device);

	for (size_t i = 0; i < ARRAY_SIZE(copied); i++) {
		struct word value = read_word(copied[i].path);

		if (*value.text) {
			begin(copied[i].name, copied[i].help);
			out_printf(" %s\n", value.text);
		}
	}
}

void print_metrics(const struct health *health)
{
	gauge("up", "Whether the device gives ids.", !health->error);
	begin("version_info", "The versions of the command and of the loaded module.");
	out_printf("{version=\"%s\",module_version=\"%s\"} 1\n", command_version,
		   read_word(MODULE_DIR "version").text);
	if (health->error)
		return;

	gauge("lead_seconds", "How far the latest id is ahead of the clock.", health->lead);
	if (health->configured)
		gauge("number_in_effect", "Whether the configured number is in effect.",
		      health->in_effect);
	if (health->visible)
		print_details(health);
}
