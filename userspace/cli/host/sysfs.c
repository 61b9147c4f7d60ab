// SPDX-License-Identifier: MIT
/* The module's files in /sys. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../cli.h"
#include "sysfs.h"

struct word read_word(const char *path)
{
	FILE *file = fopen(path, "re");
	struct word word = { "" };

	if (!file)
		return word;
	if (fscanf(file, "%63[0-9A-Za-z:.+~-]", word.text) != 1)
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

/* sysfs does not reuse an inode number. */
uint32_t present_load(void)
{
	struct stat st;

	return stat(SYSFS "machine_id", &st) ? 0 : st.st_ino;
}

static uint32_t read_number(const char *path)
{
	return strtoul(read_word(path).text, NULL, 0);
}

/* The files are read one by one, so a change meanwhile means starting again. */
bool read_machine(struct machine *machine)
{
	do {
		machine->load = present_load();
		machine->clones = read_number(SYSFS "clones");
		machine->field = read_number(SYSFS "machine_id");
		machine->source = read_word(SYSFS "machine_source");
		machine->latest = read_number(SYSFS "latest");
	} while (machine->field != read_number(SYSFS "machine_id") ||
		 machine->clones != read_number(SYSFS "clones") || machine->load != present_load());
	return machine->load && *machine->source.text;
}

bool comes_from(const struct machine *machine, const char *source)
{
	return !strcmp(machine->source.text, source);
}

bool has_number(const struct machine *machine, uint32_t number)
{
	return machine->field == number && !comes_from(machine, "random");
}

bool is_assigned(const struct machine *machine)
{
	return comes_from(machine, "assigned");
}

bool module_is_old(void)
{
	return !access(SYSFS "machine_id", F_OK) && access(SYSFS "latest", F_OK);
}
