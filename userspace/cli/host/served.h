/* SPDX-License-Identifier: MIT */
#ifndef CLI_SERVED_H
#define CLI_SERVED_H

#include <stdbool.h>
#include <stdint.h>

#include "../cli.h"

/* Stands for every number, once the module has dropped its older records. */
#define OTHERS UINT32_MAX

/* The latest second that a field has served. Its text is the same in /sys and in /var. */
struct record {
	uint32_t field;
	uint32_t second;
};

struct date {
	char text[TIME_SIZE];
};

bool parse_record(struct record *record, const char *line);
/* The first can only raise the module's record. They return 0 or a negative errno. */
int write_record(struct record record);
int lower_record(struct record record);

/* The second in @field's own record, or 0. */
uint32_t recorded(uint32_t field);
/* The second that the clock must pass before @number can be taken, or 0. */
uint32_t served_until(uint32_t number);

int64_t module_clock(void);
/* By how much @second is ahead of that clock; negative once it has passed. */
int64_t lead_of(uint32_t second);
struct date date_of(uint32_t second);

#endif
