// SPDX-License-Identifier: MIT
/*
 * The file in /run through which commands tell the keeper what root wants. It also
 * holds all that the keeper has learnt, so a keeper can be killed at any point.
 */

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../cli.h"
#include "lines.h"
#include "served.h"
#include "wish.h"

#define FIRST_LINE "objectid-wanted 1"

static const struct {
	const char *name;
	size_t offset;
} numbers[] = {
	{ "cloned", offsetof(struct wish, cloned) },
	{ "address", offsetof(struct wish, origin.address) },
	{ "doubtful", offsetof(struct wish, origin.doubtful) },
	{ "floor", offsetof(struct wish, floor) },
	{ "load", offsetof(struct wish, load) },
	{ "clones", offsetof(struct wish, clones) },
	{ "mark", offsetof(struct wish, mark) },
};

uint32_t mark_of(uint32_t field, bool assigned)
{
	return field | (uint32_t)assigned << 24;
}

static bool parse_entry(struct wish *wish, char *line)
{
	const char *name = strsep(&line, " ");
	struct origin *origin = &wish->origin;
	uint32_t *number = NULL;
	char *end;

	if (!line)
		return false;
	if (!strcmp(name, "choice"))
		return !parse_line(&wish->choice, line);
	if (!strcmp(name, "started"))
		return !parse_line(&wish->started, line);

	if (!strcmp(name, "beside") && origin->nr_beside < BESIDE_MAX)
		number = &origin->beside[origin->nr_beside++];
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (!strcmp(name, numbers[i].name))
			number = (uint32_t *)((char *)wish + numbers[i].offset);
	if (!number)
		return false;
	*number = strtoul(line, &end, 0);
	return !*end;
}

void parse_wish(struct wish *wish, const char *path)
{
	struct lines lines;
	bool sound = !read_lines(&lines, path) && !strcmp(next_line(&lines) ?: "", FIRST_LINE);
	char *line;

	*wish = (struct wish){};
	while (sound && (line = next_line(&lines)))
		sound = parse_entry(wish, line);
	if (!sound)
		*wish = (struct wish){};
}

char *wish_text(const struct wish *wish)
{
	char text[LINES_SIZE], *at = text;

	at += sprintf(at, FIRST_LINE "\nchoice %s\nstarted %s\n", choice_text(&wish->choice).text,
		      choice_text(&wish->started).text);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		at += sprintf(at, "%s %#x\n", numbers[i].name,
			      *(const uint32_t *)((const char *)wish + numbers[i].offset));
	for (size_t i = 0; i < wish->origin.nr_beside; i++)
		at += sprintf(at, "beside %#x\n", wish->origin.beside[i]);
	return text_of("%s", text);
}

const char *save_wish(const struct wish *wish)
{
	char *text = wish_text(wish);
	int err = make_directories(WISH_DIR) ?: replace_file(WISH_FILE, text);

	free(text);
	return err ? because("cannot write " WISH_FILE ": %s", strerror(-err)) : NULL;
}

void ask_for(struct wish *wish, const struct choice *choice)
{
	wish->choice = *choice;
	wish->cloned = false;
	wish->origin = (struct origin){};
}

bool wants_a_number(const struct wish *wish)
{
	return wish->choice.kind != CHOICE_RANDOM && !wish->cloned;
}

/* A number that was written to sysfs, or taken by an earlier release's command. */
static void adopt(struct wish *wish, uint32_t number)
{
	struct choice choice;
	uint32_t address = 0;

	if (!read_config(&choice, CONFIG_FILE) && choice.kind == CHOICE_NETWORK)
		address = address_giving(&choice, number);
	if (!address)
		choice = (struct choice){ .kind = CHOICE_NUMBER, .number = number };
	ask_for(wish, &choice);
	/* The next survey clears the doubt, if it can. */
	wish->origin = (struct origin){ .address = address, .doubtful = !!address };
	wish->floor = module_clock() + 1;
}

void read_wish(struct wish *wish, const struct machine *machine)
{
	uint32_t mark = mark_of(machine->field, is_assigned(machine));
	bool reloaded, cloned, changed;

	parse_wish(wish, WISH_FILE);
	reloaded = wish->load != machine->load;
	cloned = machine->clones != (reloaded ? 0 : wish->clones);
	changed = !reloaded && wish->mark != CHANGING && wish->mark != mark;

	/* A reload and a clone each end a number, so one that is there came after them. */
	if (is_assigned(machine) && (reloaded || cloned || changed || !wants_a_number(wish)))
		adopt(wish, machine->field);
	else if (cloned)
		wish->cloned = wish->choice.kind != CHOICE_RANDOM;
	else if (changed)
		ask_for(wish, &(struct choice){ .kind = CHOICE_RANDOM });

	wish->load = machine->load;
	wish->clones = machine->clones;
	wish->mark = mark;
}
