/* SPDX-License-Identifier: MIT */
#ifndef CLI_EVENTS_H
#define CLI_EVENTS_H

#include <stdbool.h>

/* Ends the program if it fails. */
void open_events(void);
/* Sleeps until something has happened since the last call. Returns false if told to stop. */
bool await_event(int timeout_ms);

#endif
