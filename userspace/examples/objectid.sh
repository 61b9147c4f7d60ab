#!/bin/sh
# SPDX-License-Identifier: MIT

new_id()
{
	id=$(od -An -tx1 -N12 /dev/objectid | tr -d ' \n')
	[ ${#id} -eq 24 ] || { echo "/dev/objectid gave no id" >&2; return 1; }
	echo "$id"
}

new_id
