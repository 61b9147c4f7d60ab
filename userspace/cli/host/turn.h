/* SPDX-License-Identifier: MIT */
#ifndef CLI_TURN_H
#define CLI_TURN_H

#include "sysfs.h"

/* A name for the present turn. @clones is the module's count. */
struct word begin_turn(uint32_t clones);
/* A command has succeeded. With @configured, it has done what the retries are for. */
void end_turn(bool configured);
/* For a command that is run again until it succeeds: whether its first try was in this turn. */
bool is_still_our_turn(uint32_t clones);

#endif
