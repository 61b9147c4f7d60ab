# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What install and uninstall share.

set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."
umask 022
PATH=$PATH:/usr/sbin:/sbin

# "make install CC=..." is meant for the userspace, which finds it in the
# environment. In MAKEFLAGS it would override the kernel's compiler too.
unset MAKEFLAGS MFLAGS MAKELEVEL

root=${DESTDIR:-}

# Every path that install created, a directory before what is in it. So any
# checkout can undo any install, whatever its version and PREFIX.
# shellcheck disable=SC2034 # for the scripts
manifest=/var/lib/objectid/manifest

say()
{
	echo "objectid: $*" >&2
}

die()
{
	say "$@"
	exit 1
}

# may_change_system VERB
may_change_system()
{
	[ "$(id -u)" -eq 0 ] || die "only root can $1: run sudo make $1"
	if dpkg-query -S '/usr/src/objectid-*' >/dev/null 2>&1; then
		die "the package objectid-dkms is installed, and owns the same files:" \
			"use apt, or first run apt purge objectid-dkms"
	fi
}

# remove MANIFEST: undoes the install that wrote it.
remove()
{
	local paths path

	mapfile -t paths < <(tac "$1")
	for path in "${paths[@]}"; do
		if [[ -z $root && $path =~ ^/usr/src/objectid-([^/]+)/dkms.conf$ ]] &&
		   [ -n "$(dkms status "objectid/${BASH_REMATCH[1]}")" ]; then
			dkms remove "objectid/${BASH_REMATCH[1]}" --all
		fi
	done
	for path in "${paths[@]}"; do
		if [[ $path != */ ]]; then
			rm -f "$root$path"
		elif [ -d "$root$path" ]; then
			rmdir --ignore-fail-on-non-empty "$root$path"
		fi
	done
	[ -n "$root" ] || ldconfig
}
