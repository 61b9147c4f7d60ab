// SPDX-License-Identifier: MIT
/*
 * Noticing a fork without a system call. pthread_atfork() would miss _Fork() and
 * clone(), so the kernel is asked to wipe a page in every child instead.
 */

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <sys/mman.h>

#include "source.h"

static struct process *_Atomic wiped;

/* Children inherit this, so they count on from every epoch they have a copy of. */
static _Atomic unsigned long last_epoch;

static int map_wiped(void)
{
	struct process *page, *none = NULL;
	int err = 0;

	page = mmap(NULL, sizeof(*page), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		    -1, 0);
	if (page == MAP_FAILED)
		return -errno;

	if (madvise(page, sizeof(*page), MADV_WIPEONFORK))
		err = -errno;
	if (err || !atomic_compare_exchange_strong(&wiped, &none, page))
		munmap(page, sizeof(*page));
	return err;
}

/*
 * A flag would not do for the epoch: a child's new thread would set it again
 * before the thread that forked had seen it cleared.
 */
int objectid_process(struct process **process)
{
	unsigned long none = 0;
	int err = wiped ? 0 : map_wiped();

	if (err)
		return err;

	*process = wiped;
	if (!(*process)->epoch)
		atomic_compare_exchange_strong(&(*process)->epoch, &none, ++last_epoch);
	return 0;
}
