/* SPDX-License-Identifier: MIT */
#ifndef CLI_WISH_H
#define CLI_WISH_H

#include "choice.h"
#include "network.h"
#include "sysfs.h"

#define WISH_DIR "/run/objectid"
#define WISH_FILE WISH_DIR "/wanted"

/* In place of a mark, while a change of ours is under way. */
#define CHANGING UINT32_MAX

/* What root last asked for in this boot, and what has come of it. */
struct wish {
	struct choice choice;
	uint32_t cloned;	/* the VM was cloned since, which suspends @choice */
	struct origin origin;
	uint32_t floor;		/* the number's ids have this second or a later one */

	/* How we left the module. Any difference is someone else's doing. */
	uint32_t load, clones, mark;

	struct choice started;	/* what the keeper was last started with */
};

/* The field, and whether it is assigned. */
uint32_t mark_of(uint32_t field, bool assigned);

/* A missing or damaged file asks for nothing. */
void parse_wish(struct wish *wish, const char *path);
/* The caller frees the result. */
char *wish_text(const struct wish *wish);

/* Reads the file, and allows for what has happened to @machine since it was written. */
void read_wish(struct wish *wish, const struct machine *machine);
/* Returns NULL, or why it fails. */
const char *save_wish(const struct wish *wish);
void ask_for(struct wish *wish, const struct choice *choice);
bool wants_a_number(const struct wish *wish);

#endif
