// SPDX-License-Identifier: MIT
/* objectid status, as text or as JSON. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../cli.h"
#include "../fault.h"
#include "health.h"

static struct {
	bool json, check, prometheus;
} opts;

static const struct command_option options[] = {
	{ "json", .flag = &opts.json },
	{ "check", .flag = &opts.check },
	{ "prometheus", .flag = &opts.prometheus },
	{}
};

static struct word word_of(const char *text)
{
	struct word word;

	snprintf(word.text, sizeof(word.text), "%s", text);
	return word;
}

/* A parameter says Y or N. */
static struct word read_flag(const char *path)
{
	struct word word = read_word(path);

	return *word.text ? word_of(strchr("1Y", *word.text) ? "1" : "0") : word;
}

static const char *when_noticed(const char *detection)
{
	if (!strcmp(detection, "read"))
		return "a clone of this VM will be noticed at its first read";
	if (!strcmp(detection, "report"))
		return "a clone of this VM will be noticed at the kernel's report";
	return "a clone of this VM will not be noticed";
}

void list_attributes(struct attribute *list, const struct health *health)
{
	const struct attribute attributes[NR_ATTRIBUTES] = {
		{ "dev", TEXT, "major:minor", NULL, read_word(SYSFS "dev") },
		{ "machine_id", TEXT, "the machine field of this host's ids", NULL,
		  read_word(SYSFS "machine_id") },
		{ "machine_source", TEXT, "where that came from", NULL,
		  read_word(SYSFS "machine_source") },
		{ "clone_reports", FLAG, "whether the kernel can report a cloned VM",
		  "clone_reports", read_flag(SYSFS "clone_reports") },
		{ "waits", NUMBER, "times a reader waited for the next second", "waits_total",
		  read_word(SYSFS "waits") },
		{ "ahead", NUMBER, "times a process field was ahead of the clock", "ahead_total",
		  read_word(SYSFS "ahead") },
		{ "latest", NUMBER, "the latest second that an id carries",
		  "latest_timestamp_seconds", read_word(SYSFS "latest") },
		{ "clones", NUMBER, "times this VM was found to be a clone", "clones_total",
		  read_word(SYSFS "clones") },
		{ "mask_pid", FLAG, "whether the process field has a secret offset", "mask_pid",
		  read_flag(MODULE_DIR "parameters/mask_pid") },
		{ "module_version", TEXT, "of the loaded module", NULL,
		  read_word(MODULE_DIR "version") },
		{ "version", TEXT, "of this command", NULL, word_of(command_version) },
		{ "clone_device", FLAG, "whether a generation-id device is bound, to report clones",
		  "clone_device",
		  word_of(!health->visible ? "" : health->clone_device ? "1" : "0") },
		{ "clone_detection", TEXT, when_noticed(health->clone_detection.text), NULL,
		  health->clone_detection },
	};

	memcpy(list, attributes, sizeof(attributes));
}

/* An empty value is left out: a container may have no /sys, and an old module fewer files. */
static void show(const struct attribute *attribute, bool json)
{
	const char *value = attribute->value.text;

	if (!*value)
		return;
	if (attribute->type == FLAG && json)
		value = *value == '1' ? "true" : "false";
	else if (attribute->type == FLAG)
		value = *value == '1' ? "yes" : "no";

	if (json)
		out_printf(attribute->type == TEXT ? ",\"%s\":\"%s\"" : ",\"%s\":%s",
			   attribute->name, value);
	else
		out_printf("%-15s %-10s %s\n", attribute->name, value, attribute->meaning);
}

static void show_attributes(const struct health *health, bool json)
{
	struct attribute attributes[NR_ATTRIBUTES];

	list_attributes(attributes, health);
	for (size_t i = 0; i < NR_ATTRIBUTES; i++)
		show(&attributes[i], json);
}

/* Messages are printable ASCII, but may quote a file. */
static void put_json_string(const char *key, const char *text)
{
	out_printf(",\"%s\":\"", key);
	for (; *text; text++)
		out_printf(*text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
	out_printf("\"");
}

static void put_json_trouble(const char *reason, const char *cause, const char *remedy)
{
	out_printf("\"reason\":\"%s\"", reason);
	put_json_string("error", cause);
	put_json_string("remedy", remedy);
}

static void print_json(const struct health *health)
{
	if (health->error) {
		struct fault fault = device_fault(health->error);

		out_printf("{\"ok\":false,");
		put_json_trouble(fault.reason, fault.cause, fault.remedy);
		out_printf("}\n");
		return;
	}

	out_printf("{\"ok\":true");
	show_attributes(health, true);
	out_printf(",\"warnings\":[");
	for (size_t i = 0; i < health->nr_warnings; i++) {
		const struct warning *warning = &health->warnings[i];

		out_printf(i ? ",{" : "{");
		put_json_trouble(warning->reason, warning->cause, warning->remedy);
		out_printf("}");
	}
	out_printf("]}\n");
}

static void print_text(const struct health *health)
{
	if (health->error)
		return;
	out_printf(DEVICE " gives ids\n");
	show_attributes(health, false);
	if (!health->visible)
		out_printf("no details: " SYSFS " is not visible here\n");
}

static int run(char **args __always_unused, int nargs __always_unused)
{
	int status = EXIT_SUCCESS;
	static struct health health;

	if (opts.prometheus && opts.json)
		die(EXIT_USAGE, "give only one of --json and --prometheus");

	examine(&health);
	if (opts.prometheus)
		print_metrics(&health);
	else if (opts.json)
		print_json(&health);
	else
		print_text(&health);

	/* Bad news must reach the collector too, so for it a fault is no failure. */
	if (opts.prometheus && !opts.check)
		return EXIT_SUCCESS;
	if (health.error)
		die_of(device_fault(health.error));
	if (opts.json && !opts.check)
		return EXIT_SUCCESS;

	for (size_t i = 0; i < health.nr_warnings; i++) {
		const struct warning *warning = &health.warnings[i];
		bool fails = opts.check && warning->fails_check;

		complain("%s%s; %s", fails ? "" : "warning: ", warning->cause, warning->remedy);
		if (fails)
			status = EXIT_FAILURE;
	}
	return status;
}

const struct command status_command = {
	.name = "status",
	.run = run,
	.options = options,
	.usage = "status [--json] [--check] [--prometheus]",
	.summary = "Succeed if the device gives ids, or say why not and what to do.",
	.examples = "  objectid status --json\n",
};
