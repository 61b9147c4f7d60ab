# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Runs the manual as it is written. The pages are those in the current directory.

# recipe TEXT: the one code block of the pages that has TEXT.
recipe()
{
	awk -v text="$1" '
		/^```/ { if (inside && index(block, text)) { found++; printf "%s", block }
			 inside = !inside; block = ""; next }
		{ block = block $0 "\n" }
		END { if (found != 1) print found + 0, "recipes have", text >"/dev/stderr"
		      exit found != 1 }
	' ./*.md
}

# follow TEXT: runs that recipe, as the present user and so without sudo.
follow()
{
	local script

	script=$(recipe "$1") && bash -eo pipefail -c "${script//sudo /}"
}
