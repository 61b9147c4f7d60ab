/* SPDX-License-Identifier: MIT */
#ifndef CLI_SYSFS_H
#define CLI_SYSFS_H

#include <stdbool.h>
#include <stdint.h>

/* One word of a file, which needs no escaping in any output. Empty if there is none. */
struct word {
	char text[64];
};

/* The module at one moment. */
struct machine {
	uint32_t field;
	struct word source;
	uint32_t latest;
	uint32_t clones;
	uint32_t load;		/* differs after a reload, but may recur after a reboot */
};

struct word read_word(const char *path);
/* Returns 0 or a negative errno. */
int write_attribute(const char *path, const char *text);

/* These two return false or 0 if the module is not loaded, or /sys is hidden. */
bool read_machine(struct machine *machine);
uint32_t present_load(void);

bool comes_from(const struct machine *machine, const char *source);
bool has_number(const struct machine *machine, uint32_t number);
bool is_assigned(const struct machine *machine);

/* A module before 0.2.0: it cannot change its field, and has no "latest". */
bool module_is_old(void);

#endif
