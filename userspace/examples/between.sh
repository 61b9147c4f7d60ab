#!/bin/sh
# SPDX-License-Identifier: MIT

# usage: between.sh FROM TO
from=$(objectid range -f bytea "$1") && to=$(objectid range -f bytea "$2") || exit

psql -XAt -v ON_ERROR_STOP=1 -v from="$from" -v to="$to" <<'SQL'
SELECT encode(id, 'hex'), note FROM events WHERE id >= :'from' AND id < :'to' ORDER BY id;
SQL
