# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
#
# TAP for the tests written in shell. Source it, call check once for each
# test, and end with finish.

tap_count=0
tap_failed=0

# check NAME COMMAND...: passes if COMMAND does; shows its output if not.
check()
{
	tap_name=$1
	shift
	[ -n "$*" ] || set -- sh -c 'echo "this check has no command"; false'
	tap_count=$((tap_count + 1))
	if tap_output=$("$@" 2>&1); then
		printf 'ok %d %s\n' "$tap_count" "$tap_name"
	else
		tap_failed=$((tap_failed + 1))
		printf '%s\n' "$tap_output" | sed 's/^/# | /'
		printf 'not ok %d %s\n' "$tap_count" "$tap_name"
	fi
}

# prints WANT COMMAND...: COMMAND succeeds, and its output is exactly WANT.
prints()
{
	tap_want=$1
	shift
	tap_got=$("$@") && [ "$tap_got" = "$tap_want" ] && return
	printf 'want: %s\ngot:  %s\n' "$tap_want" "$tap_got"
	return 1
}

# fails STATUS TEXT COMMAND...: COMMAND exits with STATUS, and TEXT is part of
# its standard error.
fails()
{
	tap_status=$1
	tap_want=$2
	shift 2
	if tap_got=$("$@" 2>&1 >/dev/null); then set -- 0; else set -- $?; fi
	case $1:$tap_got in
	"$tap_status":*"$tap_want"*) return ;;
	esac
	printf 'want: %s, %s\ngot:  %s, %s\n' "$tap_status" "$tap_want" "$1" "$tap_got"
	return 1
}

# says TEXT COMMAND...: COMMAND succeeds, and TEXT is part of its output or its
# standard error.
says()
{
	tap_text=$1
	shift
	tap_said=$("$@" 2>&1) && case $tap_said in *"$tap_text"*) return ;; esac
	printf 'want: %s\ngot:  %s\n' "$tap_text" "$tap_said"
	return 1
}

# eventually COMMAND...: it succeeds within $patience seconds, by default 180.
# Shows what its last try printed. Tests set the clock, so this counts uptime.
eventually()
{
	IFS=. read -r tap_began _ </proc/uptime
	until tap_last=$("$@" 2>&1); do
		IFS=. read -r tap_up _ </proc/uptime
		if [ $((tap_up - tap_began)) -ge "${patience:-180}" ]; then
			printf '%s\n' "$tap_last"
			return 1
		fi
		sleep 1
	done
	[ -z "$tap_last" ] || printf '%s\n' "$tap_last"
}

finish()
{
	echo "1..$tap_count"
	[ "$tap_failed" -eq 0 ]
}
