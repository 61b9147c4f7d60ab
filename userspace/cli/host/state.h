/* SPDX-License-Identifier: MIT */
#ifndef CLI_STATE_H
#define CLI_STATE_H

#include <stdbool.h>

#define STATE_DIR "/var/lib/objectid"
#define STATE_FILE STATE_DIR "/served"

bool state_exists(void);

/*
 * These return NULL, or why they fail. state_restore() comes first, and keeps
 * other commands out until this one exits. With @salvage it takes what it can
 * from a damaged file, which it otherwise refuses.
 */
const char *state_restore(bool salvage);
const char *state_save(void);

#endif
