/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How a clone is noticed, for spin: notice_clone() of module/identity.c, and the
 * reads that call it. It is a copy of the protocol, and sees no change to the module.
 *
 * The generation id counts the resumes, and a draw is named by the id that went
 * into it. So an id is this clone's own if its draw is no older than its call.
 * With PINNED, as with machine_id=, the draw reaches ids only as a second starts.
 *
 * Bounds: two readers on one lane, two resumes at any point, and four seconds.
 * Each WITHOUT_* removes one safeguard, to show that the search can fail.
 */

#define RESUMES		2
#define SECONDS		4

#define WORD(second, ended, base)	((second) << 4 | (ended) << 2 | (base))
#define SECOND(word)			((word) >> 4)
#define ENDED(word)			((word) >> 2 & 3)	/* 0, or 2 and the flipped bit */
#define BASE(word)			((word) & 3)

/* Goes through a variable, so that spin names the promise that was broken. */
#define check(promise, condition) promise = (condition); assert(promise)

byte live, seen, draw, generation, lane;
bool identity_lock, stale_lock, stale;
bool own_id = true, once = true;

inline mark_seen()
{
#ifdef WITHOUT_COPY
	seen = live
#else
	seen = copy
#endif
}

inline notice_clone()
{
	d_step { !identity_lock; identity_lock = true };
	copy = live;
	if
#ifndef WITHOUT_COMPARE
	:: copy == seen
#endif
	:: else ->
		draw = copy;
#if defined(PINNED) && !defined(WITHOUT_STALE)
		d_step { !stale_lock; stale = true };
#endif
#ifdef WITHOUT_SEEN_LAST
		mark_seen();
#endif
		d_step { generation++; check(once, generation <= live) };
		mark_seen()
	fi;
	d_step { identity_lock = false; copy = 0 }
}

inline end_second()
{
	d_step { !stale_lock; stale_lock = true };
	if
	:: stale ->
#ifdef WITHOUT_END_ORDER
		stale = false;
#endif
#ifdef WITHOUT_CHANGE
		lane = lane | WORD(0, 3, 0);
#else
		lane = (lane | WORD(0, 2, 0)) ^ WORD(0, 1, 0);
#endif
		stale = false
	:: else
	fi;
	stale_lock = false
}

/* Leaves in "leased" the draw that the run's ids come from. */
inline claim()
{
#ifdef PINNED
	if
	:: stale -> end_second()
	:: else
	fi;
	do
	:: old = lane;
end:	   if
	   :: !ENDED(old) -> new = old
	   :: SECOND(old) < SECONDS - 1 -> new = WORD(SECOND(old) + 1, 0, draw)
	   fi;
	   atomic {
		if
		:: lane == old -> lane = new; leased = BASE(new); old = 0; new = 0; break
		:: else
		fi
	   }
	od
#else
	leased = draw
#endif
}

active [2] proctype reader()
{
	byte began, copy, old, new, leased, leased_in, last_seen;
	bool has_lease;

	do
	:: began = live;
	   last_seen = seen;
	   if
#ifdef WITHOUT_LOOK
	   :: has_lease
#endif
	   :: last_seen != live -> notice_clone()
	   :: else
	   fi;
	   if
	   :: has_lease && leased_in == generation
	   :: leased_in = generation; claim(); has_lease = true
	   fi;
	   d_step { check(own_id, leased >= began); began = 0; last_seen = 0 }
	od
}

/* The report comes at any time after a resume, or never. PINNED is large enough without. */
#ifndef PINNED
active proctype notifier()
{
	byte copy;

	do
	:: live -> notice_clone()
	od
}
#endif

active proctype hypervisor()
{
end:
	do
	:: d_step { live < RESUMES; live++ }
	od
}
