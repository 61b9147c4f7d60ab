#!/bin/sh
# SPDX-License-Identifier: MIT

new_id()
{
	bytes=$(od -An -tx1 -N12 /dev/objectid) && echo "$bytes" | tr -d ' '
}

new_id
