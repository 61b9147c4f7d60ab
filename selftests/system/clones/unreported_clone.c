// SPDX-License-Identifier: GPL-2.0-only
/*
 * Waits while its guest is snapshotted, with no generation id. Each clone then
 * prints its ids before and after it is told, and its field after a reload.
 */

#include <sys/random.h>

#include "util.h"

/* See vm/snapshot.sh. */
#define HOST "/dev/ttyS1"

/* A younger kernel reseeds its generator too often for clones to share it. */
#define MIN_UPTIME 20

int main(void)
{
	int fd = open_device(0), host = open(HOST, O_RDONLY | O_NOCTTY);
	struct objectid before[50], after[50];
	unsigned long long random;
	char role = 0;

	while (uptime() < MIN_UPTIME)
		sleep(1);
	/* So the lane stays in one second, however long each clone takes. */
	read_id(fd);
	step_clock(-HOUR);
	dprintf(STDOUT_FILENO, "ready\n");

	while (role != 'o' && role != 'c')
		must(read(host, &role, 1) == 1);
	if (role == 'o')
		return puts("original") < 0;

	read_ids(fd, before, 50);
	must(getrandom(&random, sizeof(random), 0) == sizeof(random));
	must(!renumber("random"));
	read_ids(fd, after, 50);
	close(fd);
	reload_module("");

	printf("generator %llx\nloaded %lx\n", random, sysfs_number("machine_id"));
	for (int i = 0; i < 50; i++) {
		print_id("untold", before[i]);
		print_id("told", after[i]);
	}
	return 0;
}
