# SPDX-License-Identifier: GPL-2.0-only
#
# Judges the TAP of one command, and writes "PASSED FAILED" to the file counts.
#
# A skip fails, unless its reason starts "not applicable:"; then it is neither.
# So does each sign that a check has vanished:
#  - tests that no plan ("1..N") covers, or a plan that is not met. A plan may
#    come before or after its tests, and a command may print several in turn,
#    one for each guest. The kselftest runner nests a program's TAP behind "# ";
#  - a command, or a kselftest program, that runs no test;
#  - a file or a command that was not found outside any check. It may have been
#    a table of cases, or a misspelt "check".

function fault(text)
{
	print "not ok " ENVIRON["COMMAND"] ": " text
	failed++
}

# Ends the tests at this depth of nesting. They must be as many as were planned.
function settle(depth)
{
	if (!(depth in planned)) {
		if (seen[depth])
			fault("no plan for " seen[depth] " tests, up to: " last[depth])
	} else if (planned[depth] != seen[depth]) {
		fault("planned " planned[depth] " tests and ran " seen[depth] + 0)
	} else if (!seen[depth]) {
		fault("a plan of no tests")
	}
	delete planned[depth]
	seen[depth] = 0
}

function settle_below(depth,	inner)
{
	for (inner = deepest; inner > depth; inner--)
		settle(inner)
}

BEGIN {
	deepest = 0
}

{
	line = $0
	for (depth = 0; sub(/^# /, "", line); depth++)
		;
	if (depth > deepest)
		deepest = depth
}

line ~ /^1\.\.[0-9]+( |$)/ {
	if (depth in planned)
		settle(depth)
	planned[depth] = substr(line, 4) + 0
	if (seen[depth])
		settle(depth)
	next
}

line ~ /^(ok [0-9]+|not ok)( |$)/ {
	settle_below(depth)
	if (line ~ /^ok .*# *SKIP not applicable:/) {
		# Neither passed nor failed.
	} else if (line ~ /^not ok/ || line ~ /# *(SKIP|XFAIL|TODO)/) {
		failed++
	} else if (line !~ /^ok [0-9]+ selftests: /) {
		passed++
	} else if (!nested) {
		fault("no test in: " line)
	}
	nested = depth > 0

	last[depth] = line
	seen[depth]++
	if (depth in planned && seen[depth] == planned[depth])
		settle(depth)
	next
}

# In a comment, only a message that has a script's name and line is the shell's own.
(!depth || line ~ /^[^ ]+: (line )?[0-9]+: /) &&
line ~ /: ((command )?not found|[Nn]o such file( or directory)?)$/ {
	fault("outside any check: " line)
}

END {
	settle_below(-1)
	if (!failed && (status || !passed))
		fault("exit status " status " after " passed + 0 " tests")
	print passed + 0, failed + 0 >counts
}
