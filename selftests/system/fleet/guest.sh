# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034 # for the scripts that source this
#
# What the scripts in this suite's guests share.

# shellcheck source=selftests/lib/tap.sh
. ./tap.sh

sysfs=/sys/class/misc/objectid
config=/etc/objectid/machine
state=/var/lib/objectid/served
# 2030-01-01T01:00:00Z, when every guest makes its burst of ids.
burst_second=1893459600
day=86400

configure()
{
	mkdir -p "${config%/*}"
	echo "$*" >$config
}

set_clock()
{
	date -s "@$1" >/dev/null
}

runs_random()
{
	prints random cat $sysfs/machine_source
}

# runs_on FIELD: as an assigned number.
runs_on()
{
	prints "$1 assigned" objectid machine
}
