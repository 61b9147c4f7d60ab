# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034 # for the scripts that source this
#
# What the scripts in this suite's guests share.

# shellcheck source=selftests/lib/tap.sh
. ./tap.sh

sysfs=/sys/class/misc/objectid
config=/etc/objectid/machine
state=/var/lib/objectid/served
bound=/var/lib/objectid/bound
# 2030-01-01T01:00:00Z, when every guest makes its burst of ids.
burst_second=1893459600
day=86400
runtimes='docker containerd crio kubelet k3s k3s-agent rke2-server rke2-agent'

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

# numbered FIELD ARGUMENT...: the command takes that number.
numbered()
{
	field=$1
	shift
	prints "$field assigned" objectid machine "$@"
}

second_of_an_id()
{
	echo $((0x$(objectid | cut -c -8)))
}

# holds FILE FIELD SECOND: it has that second for the field, or a later one.
holds()
{
	cat "$1" && [ "$(sed -n "s/^$2 //p" "$1")" -ge "$3" ]
}

no_bound()
{
	cat $bound && ! grep -q ^0x $bound
}

# shellcheck disable=SC2120 # the parameters are optional
reload()
{
	rmmod objectid && insmod "$OBJECTID_MODULE" "$@" || exit
}

# In hundredths of a second. Tests set the clock.
uptime_now()
{
	tr -d . </proc/uptime | sed 's/ .*//; s/^0*//'
}

# For a bare guest: bridges and the like, and dummy0 to dummy2, which are up.
add_interfaces()
{
	for driver in drivers/*.ko; do
		insmod "$driver" 2>/dev/null
	done
	for interface in dummy0 dummy1 dummy2; do
		ip link add $interface type dummy 2>/dev/null
		ip link set $interface up || exit
	done
	ip link set lo up
}

# start_keeper ARGUMENT...: sets keeper to its pid.
start_keeper()
{
	: >/tmp/log
	objectid machine --keep "$@" >/tmp/log 2>&1 &
	keeper=$!
}

# stop_keeper SIGNAL: sets stopped to its exit status.
stop_keeper()
{
	kill "-$1" "$keeper"
	wait "$keeper" 2>/dev/null
	stopped=$?
}

last_said()
{
	cat /tmp/log && tail -n 1 /tmp/log | grep -q -- "$1"
}

# settles_on FIELD [CAUSE]: the keeper's last word is that it has this number.
settles_on()
{
	eventually last_said "is $1 (assigned)${2:+.*$2}${2:+.*}\$" && runs_on "$1"
}

# stays_random [CAUSE]: its last word is that it has none.
stays_random()
{
	eventually last_said "(random)${1:+.*$1}${1:+.*}\$" && runs_random
}
