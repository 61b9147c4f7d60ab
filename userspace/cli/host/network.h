/* SPDX-License-Identifier: MIT */
#ifndef CLI_NETWORK_H
#define CLI_NETWORK_H

#include "choice.h"

#define BESIDE_MAX 256

/* The address that a number came from. Addresses are in host byte order. */
struct origin {
	uint32_t address;	/* 0 for none yet */
	uint32_t doubtful;	/* it has only been seen where other hosts often have it too */
	uint32_t nr_beside;
	uint32_t beside[BESIDE_MAX];	/* the others that the host had meanwhile */
};

struct address {
	uint32_t address;	/* 0 for none */
	uint32_t number;
	bool doubtful;
	char interface[IF_NAMESIZE];
};

struct survey {
	struct address own;	/* the origin's, if any interface still has it */
	struct address best;	/* the one to take the number from */
	bool outranked;		/* @own is doubtful, and a proper one is there */
};

/* Brings @origin up to date. Returns NULL, or why there is no best address. */
const char *survey_addresses(struct survey *survey, const struct choice *choice,
			     struct origin *origin);
/* The address that gives @number, or 0. */
uint32_t address_giving(const struct choice *choice, uint32_t number);
/* The result lasts as that of because() does. */
const char *doubt_of(const struct address *address);

#define DOUBT_REMEDY "if it is this host's alone, name its interface with --interface; " \
		     "if not, narrow the network"

#endif
