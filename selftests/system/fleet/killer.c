// SPDX-License-Identifier: GPL-2.0-only
/*
 * For LD_PRELOAD: kills the program at its sync number $KILL_AT. There is a sync
 * after each write to a file, and after each rename.
 */

#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int fd)
{
	static long count;

	if (++count == strtol(getenv("KILL_AT"), NULL, 10))
		raise(SIGKILL);
	return syscall(SYS_fsync, fd);
}

int fdatasync(int fd)
{
	return fsync(fd);
}
