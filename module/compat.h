/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What older kernels lack.
 */
#ifndef OBJECTID_COMPAT_H
#define OBJECTID_COMPAT_H

#include <linux/random.h>

/* Before 5.18 the clone notifier has no stubs. Macros override those it has. */
#if !IS_ENABLED(CONFIG_VMGENID)
#define register_random_vmfork_notifier(nb)	((void)(nb), 0)
#define unregister_random_vmfork_notifier(nb)	((void)(nb))
#endif

#endif
