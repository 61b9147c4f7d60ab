# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# In the Debian root: what holds for both ways of installing.

# without PATH COMMAND...
without()
(
	mv "$1" /tmp/hidden || exit
	# shellcheck disable=SC2064 # $1 is gone by then
	trap "mv /tmp/hidden '$1'" EXIT
	"${@:2}"
)

new_version()
{
	sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' new/source/dkms.conf
}

# kernel_release SERIES: of that installed kernel.
kernel_release()
{
	basename /lib/modules/"$1".*
}

# A chroot must leave the running kernel alone. These note each attempt instead.
set_tripwires()
{
	local tool

	mkdir /tmp/tripwires
	for tool in modprobe rmmod; do
		cat >/tmp/tripwires/$tool <<-END
			#!/bin/sh
			[ "\$*" = objectid ] || exec /usr/sbin/$tool "\$@"
			echo $tool >>/tmp/tripped
		END
		chmod +x /tmp/tripwires/$tool
	done
	: >/tmp/tripped
	PATH=/tmp/tripwires:$PATH
}

# as_if_loaded COMMAND...: in a chroot, whose /sys is empty, with the host's module showing.
as_if_loaded()
(
	mkdir -p /sys/module/objectid && echo 0 >/sys/module/objectid/refcnt || exit
	trap 'rm -r /sys/module' EXIT
	"$@"
)

as_nobody()
{
	setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"
}

read_device()
{
	as_nobody head -c12 /dev/objectid | od -An -tx1 | tr -d ' '
}

# build_holder PATH
build_holder()
{
	# shellcheck disable=SC2046 # one word a flag
	cc -o "$1" holder.c $(pkg-config --cflags --libs objectid)
}

use_library()
{
	build_holder /tmp/holder && as_nobody /tmp/holder </dev/null
}

check_ids()
{
	check "$1, nobody reads the device" is_id read_device
	check "$1, nobody gets an id from the command" is_id as_nobody objectid
}

# check_files PREFIX
check_files()
{
	check 'the CDI spec is in place' cmp new/source/packaging/cdi.yaml /etc/cdi/objectid.yaml
	check 'so are the alerts, the manifests and the page of the unit' \
		ls "$1"/share/objectid/{alerts.yml,kubernetes/{runtimeclass,pod}.yaml} \
		"$1"/share/man/man8/objectid-machine.8*
	check 'the set-up of a Kubernetes node runs' "$1/sbin/objectid-node-setup" --help
}

module_versions()
{
	modinfo -F version -k "$(kernel_release 6.1)" objectid &&
		modinfo -F version -k "$(kernel_release 6.12)" objectid
}

check_both_kernels()
{
	check "$1, both kernels have the new module" \
		prints "$(new_version && new_version)" module_versions
}

unit_is()
{
	prints "$1" sh -c 'systemctl is-enabled objectid-machine.service || true'
}

# configure NUMBER: the one line that numbers a host.
configure()
{
	mkdir -p /etc/objectid && echo "$1" >/etc/objectid/machine
}

has_number()
{
	prints "$1 assigned" objectid machine && systemctl is-active objectid-machine
}

# This changes if either unit, or a service that requires the number, starts anew.
invocations()
{
	systemctl is-active objectid-machine && systemctl is-active objectid-shutdown &&
		systemctl is-active dependent &&
		systemctl show -p InvocationID objectid-machine objectid-shutdown dependent &&
		objectid machine
}

start_dependent()
{
	systemd-run --unit dependent -p Requires=objectid-machine.service sleep infinity
}

# keeps_number COMMAND...: nothing is stopped or restarted by it.
keeps_number()
{
	local before

	before=$(invocations) && "$@" && prints "$before" invocations
}

# saves_second COMMAND...: it saves a second no earlier than that of the latest id.
saves_second()
{
	local id field second

	id=$(objectid) && "$@" || return
	echo "after the id $id:" && cat /var/lib/objectid/served || return
	while read -r field second; do
		[[ $field != "0x${id:8:6}" || $second -lt $((16#${id:0:8})) ]] || return 0
	done </var/lib/objectid/served
	return 1
}

# The paths on the disk, but for logs, caches and the key that DKMS makes once
# for all its modules.
paths()
{
	find /etc /opt /usr /var -xdev -regextype egrep \
		-regex '/var/(log|tmp|cache|lib/(systemd|dkms/mok\..*))' -prune -o -print | sort
}

note_paths()
{
	paths >/tmp/paths
}

same_paths()
{
	diff /tmp/paths <(paths)
}

check_no_module()
{
	check 'no kernel has the module' prints '' find /lib/modules/ -name 'objectid*'
	check 'nor does its index' fails 1 '' grep objectid /lib/modules/*/modules.dep
}

is_unloaded()
{
	test ! -e /sys/module/objectid -a ! -e /dev/objectid
}

# Emulated, DKMS takes two minutes over each install, and the chroots test it.
# From here on it does nothing, so the module that it last built stays on the disk.
freeze_dkms()
{
	mount --bind /usr/bin/true /usr/sbin/dkms
}

# Our files, but for those that are DKMS's to remove.
leftovers()
{
	find /etc /usr /var/lib -name dkms -prune -o -path '*objectid*' ! -type d -print |
		sort | xargs
}
