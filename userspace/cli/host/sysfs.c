// SPDX-License-Identifier: MIT
/* The module's files in /sys. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../cli.h"
#include "sysfs.h"

struct word read_word(const char *path)
{
	FILE *file = fopen(path, "re");
	struct word word = { "" };

	if (!file)
		return word;
	if (fscanf(file, "%31[0-9A-Za-z:.+~-]", word.text) != 1)
		word.text[0] = '\0';
	fclose(file);
	return word;
}

int write_attribute(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	err = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return err;
}

bool read_machine(struct machine *machine)
{
	struct word field = read_word(SYSFS "machine_id");

	machine->field = strtoul(field.text, NULL, 16);
	machine->source = read_word(SYSFS "machine_source");
	return *field.text && *machine->source.text;
}

bool comes_from(const struct machine *machine, const char *source)
{
	return !strcmp(machine->source.text, source);
}

bool has_number(const struct machine *machine, uint32_t number)
{
	return machine->field == number && !comes_from(machine, "random");
}

bool module_is_old(void)
{
	return !access(SYSFS "machine_id", F_OK) && access(SYSFS "latest", F_OK);
}
