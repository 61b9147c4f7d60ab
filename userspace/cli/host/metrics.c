// SPDX-License-Identifier: MIT
/* objectid status --prometheus. What cannot be known is left out, and never given as 0. */

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "../cli.h"
#include "health.h"

/* Leaves the line open after the metric's name. */
static void begin(const char *name, const char *help)
{
	out_printf("# HELP objectid_%s %c%s.\n# TYPE objectid_%s %s\nobjectid_%s", name,
		   toupper(*help), help + 1, name, strstr(name, "_total") ? "counter" : "gauge",
		   name);
}

static void gauge(const char *name, const char *help, int64_t value)
{
	begin(name, help);
	out_printf(" %" PRId64 "\n", value);
}

static void print_doubt(const struct address *address)
{
	begin("doubtful_address", "whether the number is from an address that others may have too; see --interface");
	out_printf("{interface=\"");
	for (const char *at = address->interface; *at; at++)
		out_printf("%c", isgraph((unsigned char)*at) && !strchr("\"\\", *at) ? *at : '?');
	out_printf("\"} 1\n");
}

static void print_details(const struct health *health)
{
	struct attribute attributes[NR_ATTRIBUTES];

	begin("machine_info", "the machine field, and where it came from");
	out_printf("{machine_id=\"0x%06x\",machine_source=\"%s\"} 1\n", health->machine.field,
		   health->machine.source.text);
	begin("clone_detection_info", "when a clone of this VM will be noticed");
	out_printf("{clone_detection=\"%s\"} 1\n", health->clone_detection.text);
	if (health->doubtful.address)
		print_doubt(&health->doubtful);

	list_attributes(attributes, health);
	for (const struct attribute *at = attributes; at < attributes + NR_ATTRIBUTES; at++) {
		if (at->metric && *at->value.text) {
			begin(at->metric, at->meaning);
			out_printf(" %s\n", at->value.text);
		}
	}
}

void print_metrics(const struct health *health)
{
	gauge("up", "whether the device gives ids", !health->error);
	begin("version_info", "the versions of the command and of the loaded module");
	out_printf("{version=\"%s\",module_version=\"%s\"} 1\n", command_version,
		   read_word(MODULE_DIR "version").text);
	if (health->error)
		return;

	gauge("lead_seconds", "how far the latest id is ahead of the clock", health->lead);
	if (health->asked)
		gauge("number_in_effect", "whether the number that was asked for is in effect",
		      health->in_effect);
	if (health->visible)
		print_details(health);
}
