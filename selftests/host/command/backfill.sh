# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# make --time -: an id for each row.

. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

fixed=(make --time - --machine 64d6ed --pid 16476 --counter 0)
first=590b3cf564d6ed405c000000
second=5e1b270164d6ed405c000001

# In any order of times, each id has its row's second, and a stable sort by time sorts the ids.
keeps_row_order()
{
	awk -v seed="$seed" 'BEGIN {
		srand(seed)
		for (row = 0; row < 20000; row++)
			print "@" 1493908725 + int(rand() * 50)
	}' >seconds
	objectid make --time - "$@" <seconds >ids && prints 20000 grep -c '' ids &&
		objectid convert -f time <ids | cmp - <(date -uf seconds +%FT%TZ) &&
		sort -s -k1.1,1.8 ids | sort -cu
}

# keeps_part COLUMNS WANT ARG...: when the counter starts again.
keeps_part()
{
	keeps_row_order --counter 16777000 "${@:3}" && prints "$2" sh -c "cut -c $1 ids | uniq"
}

outlasts_counter()
{
	local rows=$((2 ** 24 + 1000))

	head -n "$rows" <(yes @7) |
		/usr/bin/time -qo peak -f %M "$out/plain/objectid" make --time - |
		awk '$0 "" <= last { exit 1 } { last = $0 "" } END { print NR }' >count || return
	cat peak
	prints "$rows" cat count && [ "$(<peak)" -lt 4096 ]
}

complains_in_4_mib()
{
	head -n 1000000 <(yes 20250101) |
		/usr/bin/time -qo peak -f %M "$out/plain/objectid" make --time - 2>&1 >/dev/null |
		grep -c 'a date or seconds' >count
	cat peak
	prints 1000000 cat count && [ "$(<peak)" -lt 4096 ]
}

check "rows in any order of times" keeps_row_order
check "a given machine stays when the counter is full" keeps_part 9-14 64d6ed --machine 64d6ed
check "so does a given pid" keeps_part 15-18 405c --pid 16476
check "more than 2^24 rows of one second, in under 4 MiB" outlasts_counter
check "no rows" exits_with 0 '' '' objectid make --time -
check "a row is answered before the input ends" answers_early '@1493908725\n' "$first" "${fixed[@]}"

printf '%s\n' created @1493908725 '' "$(repeat 1100 7)" $'@1578837761\r\r' >text
check "a bad row is reported, and its place is kept" in_pieces text \
	"objectid: line 1: 'created': not a time; write 2025-01-31, 2025-01-31T09:30:00Z, @SECONDS or now-1h; --header skips a title

$first
objectid: line 3: '': a blank line, where a time should be

objectid: line 4: '$(repeat 64 7)'...: too long to be a time

$second
failed" "${fixed[@]}"
check "a million messages, in under 4 MiB" complains_in_4_mib
check "raw output stops at a bad row" given '@1751477356\nbad\n@0\n' exits_with 1 'hello, world' \
	"objectid: line 2: 'bad': not a time; write 2025-01-31, 2025-01-31T09:30:00Z, @SECONDS or now-1h
objectid: stopped there, because raw output cannot leave a row empty" \
	objectid make --time - -f raw --machine 6f2c20 --pid 0x776f --counter 0x726c64
check "a doubtful number does not hide a time that came twice" given '303\n2020-10-25 2:30\n' \
	says 'line 2' objectid make --time - --zone Europe/Berlin
printf '@1493908725\r%1010s@1578837761\r' '' >text
check "rows that end in CR, split anywhere" in_pieces text "$first"$'\n'"$second" "${fixed[@]}"
check "--zone UTC needs no tzdata" prints 2025-01-31T00:00:00Z \
	env TZDIR="$PWD" objectid range -f time --zone UTC 2025-01-31
check "another zone says that it does" refuses 2 'install tzdata' \
	env TZDIR="$PWD" objectid range --zone Europe/Berlin 2025-01-31
check "a TZ that counts leap seconds changes no time" prints 2025-01-31T00:00:00Z \
	env TZ=right/UTC objectid range -f time 2025-01-31
check "nor that of an id" prints 2017-05-04T14:38:45Z env TZ=right/UTC objectid convert -f time $first
check "nor a local one" says 2017-05-04T16:38:45+02:00 \
	env TZ=right/Europe/Berlin objectid inspect --local $first
printf '@1\n@2\n' | iconv -t UTF-16 >text
check "rows in UTF-16 draw one message" says_once 1 '' 'iconv -f UTF-16' \
	objectid make --time - <text
