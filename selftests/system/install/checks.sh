# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# In the Debian root: what holds for every way of installing.

# without PATH COMMAND...
without()
(
	mv "$1" /tmp/hidden || exit
	# shellcheck disable=SC2064 # $1 is gone by then
	trap "mv /tmp/hidden '$1'" EXIT
	"${@:2}"
)

# version_of new|old
version_of()
{
	sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' "$1/source/dkms.conf"
}

new_version()
{
	version_of new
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

# as_if_built_in COMMAND...: in a chroot, whose /sys is empty, with the host's driver showing.
as_if_built_in()
(
	mkdir -p /sys/module/objectid || exit
	trap 'rm -r /sys/module' EXIT
	"$@"
)

# as_if_loaded COMMAND...: likewise, with the files that only a module has.
as_if_loaded()
{
	mkdir -p /sys/module/objectid && echo 0 >/sys/module/objectid/refcnt &&
		echo live >/sys/module/objectid/initstate && as_if_built_in "$@"
}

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
	check "the unit stays enabled through the first boot of a Fedora image" presets_enable_unit
}

# Fedora then applies its presets in full, and the last of them is this one.
presets_enable_unit()
(
	last=/usr/lib/systemd/system-preset/99-default-disable.preset
	trap 'rm $last' EXIT
	echo 'disable *' >$last && systemctl preset objectid-machine.service && unit_is enabled
)

# dead_links DIR: prints each link of its pages that leads to no file below it.
dead_links()
{
	local page link

	grep -roP --include='*.md' '\]\(\K[^)#:]+(?=[)#])' "$1" | while IFS=: read -r page link; do
		[[ $(realpath -qe "${page%/*}/$link") = "$1"* ]] || echo "$page: $link"
	done
}

check_manual()
{
	local manual=/usr/share/doc/objectid-dkms

	check 'the manual is in place' ls $manual/{install,operations}.md
	check 'each of its links leads to a file' prints '' dead_links $manual
}

warns_of_key()
{
	says "will have DKMS's private key, /var/lib/dkms/mok.key" "$@"
}

# recipe HEADING: prints the first block of commands below that heading of install.md.
recipe()
{
	sed -n "/^#* $1\$/,\$p" new/source/docs/install.md | sed -n '/^```$/q; /^```sh$/,$p' |
		tail -n +2 | grep .
}

# follow HEADING [DIR]: runs that recipe there. Any command of it that fails is a failure.
follow()
{
	local commands

	commands=$(recipe "$1") && (cd "${2:-.}" && bash -exc "${commands// && /$'\n'}")
}

# module_version KERNEL
module_version()
{
	modinfo -F version -k "$1" objectid
}

module_versions()
{
	module_version "$(kernel_release 6.1)" && module_version "$(kernel_release 6.12)"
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

# has_number FIELD: as the release holds one.
has_number()
{
	prints "$1 assigned" objectid machine && systemctl is-active objectid-machine
}

# is_kept FIELD: and the keeper has a bound on the disk.
is_kept()
{
	has_number "$1" && systemctl is-active objectid-keeper &&
		systemctl is-active objectid-keeper.path && grep "^$1 " /var/lib/objectid/bound
}

# invocations UNIT...: this changes if one starts anew, or if the number is given up for
# a moment, which the module logs.
invocations()
{
	local unit

	for unit; do
		systemctl is-active "$unit" && systemctl show -p InvocationID "$unit" || return
	done
	objectid machine && dmesg | grep -c 'objectid: .*machine'
}

start_dependent()
{
	systemd-run --unit dependent -p Requires=objectid-machine.service sleep infinity
}

# keeps_number COMMAND...: nothing is stopped or restarted by it.
keeps_number()
{
	local units=(objectid-machine objectid-shutdown dependent) before

	! systemctl -q is-active objectid-keeper || units+=(objectid-keeper)
	before=$(invocations "${units[@]}") && "$@" && prints "$before" invocations "${units[@]}"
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

running_units()
{
	systemctl list-units --plain --no-legend 'objectid-*' | cut -d' ' -f1 | xargs
}

check_no_units()
{
	check 'no unit runs or has failed' prints '' running_units
	check 'nothing is left in /run' test ! -e /run/objectid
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
