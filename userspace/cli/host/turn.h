/* SPDX-License-Identifier: MIT */
#ifndef CLI_TURN_H
#define CLI_TURN_H

#include "sysfs.h"

/* @clones is the module's count. A @retry goes on with the turn of its first try. */
void begin_turn(uint32_t clones, bool retry);
bool is_our_turn(void);
/* A command has succeeded. With @configured, which needs begin_turn(), retries may go on. */
void end_turn(bool configured);
/* A retry has succeeded, so the next is a first try. */
void end_retries(void);

#endif
