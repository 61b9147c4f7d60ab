// SPDX-License-Identifier: GPL-2.0-only
/*
 * judge ERRNO NODE MINOR [FACT,...]: what the command says in a situation that only
 * root could set up. NODE is MAJOR:MINOR, "directory" or "none"; MINOR is the
 * module's, "unloaded" or "unknown". The facts are pod, userns, built-in, no-modules,
 * and opens: the node opens but fails the ioctl.
 */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "cli.h"
#include "fault.h"

int main(int argc, char **argv)
{
	const char *facts = argc == 5 ? argv[4] : "";
	struct stat node = { .st_mode = S_IFDIR };
	unsigned int major, minor;
	struct fault fault;
	struct scene scene;
	int err = 1;

	assert(argc == 4 || argc == 5);
	while (strcmp(strerrorname_np(err) ?: "", argv[1]))
		assert(++err < 256);
	if (sscanf(argv[2], "%u:%u", &major, &minor) == 2)
		node = (struct stat){ .st_mode = S_IFCHR, .st_rdev = makedev(major, minor) };
	scene = (struct scene){
		.node = strcmp(argv[2], "none") ? &node : NULL,
		.minor = atoi(argv[3]),
		.reach = strstr(facts, "opens") ? REACH_OPEN : REACH_NOTHING,
		.pod = strstr(facts, "pod"),
		.user_namespace = strstr(facts, "userns"),
		.kernel = strstr(facts, "built-in") ? KERNEL_BUILT_IN :
			  strstr(facts, "no-modules") ? KERNEL_NO_MODULES : KERNEL_MODULAR,
	};
	if (!scene.minor)
		scene.minor = strcmp(argv[3], "unloaded") ? MINOR_UNKNOWN : MINOR_NOT_LOADED;

	fault = judge_device(err, &scene);
	printf("%s: %s; %s\n", fault.reason, fault.cause, fault.remedy);
	return 0;
}
