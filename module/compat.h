/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What older kernels lack.
 */
#ifndef OBJECTID_COMPAT_H
#define OBJECTID_COMPAT_H

#include <linux/mm.h>
#include <linux/random.h>

/*
 * .mmap_prepare replaces .mmap. Its first kernels described a mapping's flags in
 * other ways, and still have .mmap: use it from the one that has this macro.
 */
#ifdef vma_desc_test_any
#define OBJECTID_HAVE_MMAP_PREPARE
#endif

/*
 * CONFIG_VMGENID alone does not mean that there is a clone notifier: Amazon's 5.10
 * has another driver of that name. These macros override any stubs.
 */
#if defined(OBJECTID_VMFORK_DECLARED) && IS_ENABLED(CONFIG_VMGENID)
#define OBJECTID_HAVE_CLONE_REPORTS	1
#else
#define OBJECTID_HAVE_CLONE_REPORTS	0
#define register_random_vmfork_notifier(nb)	((void)(nb), 0)
#define unregister_random_vmfork_notifier(nb)	((void)(nb))
#endif

#ifdef OBJECTID_HAVE_CC_PLATFORM
#include <linux/cc_platform.h>
#define objectid_memory_is_encrypted()	cc_platform_has(CC_ATTR_MEM_ENCRYPT)
#else
#include <linux/mem_encrypt.h>
#define objectid_memory_is_encrypted()	mem_encrypt_active()
#endif

#endif
