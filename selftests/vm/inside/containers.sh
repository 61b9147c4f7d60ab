# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# For the tests that vm/containers.sh runs in a guest.

set -o pipefail
export LC_ALL=C

# shellcheck source=selftests/lib/tap.sh
. ./tap.sh
# shellcheck source=selftests/lib/recipes.sh
. ./recipes.sh
# shellcheck source=selftests/vm/inside/is-id.sh
. ./is-id.sh

install_host()
{
	cp -R host/. / && systemctl daemon-reload
}

# A runtime starts slowly under emulation.
# shellcheck disable=SC2034 # for eventually
patience=600

# draw_together COUNT PIPE...: reads COUNT ids from all the pipes at once, and adds
# those of each pipe to a file in drawn/.
draw_together()
{
	local pipe reader readers=() status=0

	mkdir -p drawn
	for pipe in "${@:2}"; do
		timeout 300 dd if="$pipe" bs=25000 count=$(($1 * 25)) iflag=fullblock,count_bytes \
			status=none >>"drawn/${#readers[@]}" &
		readers+=($!)
	done
	for reader in "${readers[@]}"; do
		wait "$reader" || status=1
	done
	return $status
}

# hold PIPE...: keeps them open, so that their writers outlive each reader.
hold()
{
	local pipe

	for pipe; do
		sleep 1d <>"$pipe" >/dev/null 2>&1 &
	done
}

# distinct_drawn COLUMNS: how many values the drawn ids have in these columns.
distinct_drawn()
{
	grep -hxE '[0-9a-f]{24}' drawn/* | cut -c "$1" | sort -u | wc -l
}
