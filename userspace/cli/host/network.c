// SPDX-License-Identifier: MIT
/* Which of this host's IPv4 addresses gives it its number. docs/numbering.md has the rules. */

#include <arpa/inet.h>
#include <errno.h>
#include <glob.h>
#include <ifaddrs.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../cli.h"
#include "network.h"

struct dotted {
	char text[INET_ADDRSTRLEN];
};

/* The host's addresses, and which of them count. */
struct search {
	const struct ifaddrs *all;
	const struct choice *choice;
	const struct origin *origin;
};

#define for_each_candidate(entry, search) \
	for ((entry) = find(search, (search)->all); entry; \
	     (entry) = find(search, (entry)->ifa_next))

static struct dotted dotted(uint32_t address)
{
	struct in_addr in = { htonl(address) };
	struct dotted result;

	inet_ntop(AF_INET, &in, result.text, sizeof(result.text));
	return result;
}

/* 0 unless it is IPv4. */
static uint32_t ipv4(const struct sockaddr *address)
{
	if (!address || address->sa_family != AF_INET)
		return 0;
	return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr);
}

static uint64_t number_of(const struct choice *choice, uint32_t address)
{
	return (uint64_t)(address & host_mask(choice)) + choice->number;
}

static bool was_beside(const struct origin *origin, uint32_t address)
{
	for (size_t i = 0; i < origin->nr_beside; i++)
		if (origin->beside[i] == address)
			return true;
	return false;
}

/* The first candidate from @entry on, or NULL. */
static const struct ifaddrs *find(const struct search *search, const struct ifaddrs *entry)
{
	const struct choice *choice = search->choice;

	for (; entry; entry = entry->ifa_next) {
		uint32_t address = ipv4(entry->ifa_addr);

		if (address && (address & ~host_mask(choice)) == choice->network &&
		    (!*choice->interface || !strcmp(entry->ifa_name, choice->interface)) &&
		    !was_beside(search->origin, address))
			break;
	}
	return entry;
}

/* An address may have a label, such as eth0:1. */
static int device_length(const struct ifaddrs *entry)
{
	return (int)strcspn(entry->ifa_name, ":");
}

static bool device_has(const struct ifaddrs *entry, const char *pattern)
{
	char path[64];
	glob_t found;
	bool has;

	snprintf(path, sizeof(path), "/sys/class/net/%.*s/%s", device_length(entry),
		 entry->ifa_name, pattern);
	has = !glob(path, GLOB_NOSORT, NULL, &found);
	globfree(&found);
	return has;
}

static bool is_doubtful(const struct choice *choice, const struct ifaddrs *entry)
{
	if (*choice->interface)
		return false;
	if (entry->ifa_flags & IFF_LOOPBACK || !(entry->ifa_flags & IFF_UP))
		return true;
	/* A port leads somewhere if it is a card, or is stacked as a bond or a VLAN is. */
	return device_has(entry, "bridge") && !device_has(entry, "lower_*/device") &&
	       !device_has(entry, "lower_*/lower_*");
}

/* The kernel lists a subnet's primary address before its secondary ones. */
static bool is_floating(const struct search *search, const struct ifaddrs *entry)
{
	uint32_t address = ipv4(entry->ifa_addr), mask = ipv4(entry->ifa_netmask);
	const struct ifaddrs *other;
	bool earlier = true;

	for_each_candidate(other, search) {
		uint32_t other_mask = ipv4(other->ifa_netmask);

		earlier &= other != entry;
		if (device_length(other) != device_length(entry) ||
		    strncmp(other->ifa_name, entry->ifa_name, device_length(entry)) != 0)
			continue;
		if (mask == UINT32_MAX && other_mask != mask)
			return true;
		if (earlier && other_mask == mask && !((ipv4(other->ifa_addr) ^ address) & mask))
			return true;
	}
	return false;
}

static bool is_proper(const struct search *search, const struct ifaddrs *entry)
{
	return !is_doubtful(search->choice, entry) && !is_floating(search, entry);
}

static struct address describe(const struct choice *choice, const struct ifaddrs *entry)
{
	struct address result = {
		.address = ipv4(entry->ifa_addr),
		.number = number_of(choice, ipv4(entry->ifa_addr)),
		.doubtful = is_doubtful(choice, entry),
	};

	snprintf(result.interface, sizeof(result.interface), "%s", entry->ifa_name);
	return result;
}

/* Up to two different addresses of one sort: one address on several interfaces is one. */
static size_t gather(const struct search *search, bool proper, const struct ifaddrs *found[2])
{
	const struct ifaddrs *entry;
	size_t count = 0;

	for_each_candidate(entry, search) {
		if (count && ipv4(entry->ifa_addr) == ipv4(found[0]->ifa_addr))
			continue;
		if (proper ? is_proper(search, entry) : is_doubtful(search->choice, entry))
			found[count++] = entry;
		if (count == 2)
			break;
	}
	return count;
}

static const char *pick(struct survey *survey, const struct search *search)
{
	const struct choice *choice = search->choice;
	const struct origin *origin = search->origin;
	const struct ifaddrs *found[2];
	size_t count = gather(search, true, found);
	const char *holder = "this host";
	char network[32];
	uint32_t first;

	survey->outranked = survey->own.address && count;
	if (survey->own.address && !count) {
		survey->best = survey->own;
		return NULL;
	}
	/* A host that has had a proper address never falls back on a doubtful one. */
	if (!count && (!origin->address || origin->doubtful))
		count = gather(search, false, found);

	if (*choice->interface)
		holder = quoted(span_of(choice->interface));
	snprintf(network, sizeof(network), "%s/%u", dotted(choice->network).text, choice->prefix);
	/* Once the list is full, any address may be one that was left out of it. */
	if (origin->address && (!count || origin->nr_beside == BESIDE_MAX))
		return because("%s is gone, and no other address in %s is surely this host's own",
			       dotted(origin->address).text, network);
	if (!count)
		return because("%s has no address in %s", holder, network);

	first = ipv4(found[0]->ifa_addr);
	if (count > 1)
		return because("%s has several addresses in %s, such as %s and %s: %s", holder,
			       network, dotted(first).text, dotted(ipv4(found[1]->ifa_addr)).text,
			       *choice->interface ? "narrow the network" :
						    "narrow the network, or add --interface NAME");
	if (number_of(choice, first) > NUMBER_MAX)
		return because("%s in %s gives %#" PRIx64 ", which is above 24 bits: narrow the network, or lower the offset",
			       dotted(first).text, network, number_of(choice, first));
	survey->best = describe(choice, found[0]);
	return NULL;
}

/* On any interface, whatever the choice names. */
static void find_own(struct address *own, const struct search *search, struct origin *origin)
{
	for (const struct ifaddrs *entry = search->all; entry; entry = entry->ifa_next) {
		if (ipv4(entry->ifa_addr) != origin->address)
			continue;
		*own = describe(search->choice, entry);
		origin->doubtful &= own->doubtful;
		own->doubtful = origin->doubtful;
	}
}

/* A proper address is to replace a doubtful one, even if it was doubtful itself before. */
static void note_neighbours(const struct search *search, struct origin *origin)
{
	const struct ifaddrs *entry;

	if (origin->doubtful)
		origin->nr_beside = 0;
	for_each_candidate(entry, search)
		if (origin->nr_beside < BESIDE_MAX && ipv4(entry->ifa_addr) != origin->address &&
		    !(origin->doubtful && is_proper(search, entry)))
			origin->beside[origin->nr_beside++] = ipv4(entry->ifa_addr);
}

const char *survey_addresses(struct survey *survey, const struct choice *choice,
			     struct origin *origin)
{
	struct search search = { .choice = choice, .origin = origin };
	const char *cause = NULL;
	struct ifaddrs *all;

	*survey = (struct survey){};
	if (getifaddrs(&all))
		return because("cannot list this host's addresses: %s", strerror(errno));
	search.all = all;

	if (origin->address)
		find_own(&survey->own, &search, origin);
	if (survey->own.address)
		note_neighbours(&search, origin);
	if (survey->own.address && !origin->doubtful)
		survey->best = survey->own;
	else
		cause = pick(survey, &search);
	freeifaddrs(all);
	return cause;
}

uint32_t address_giving(const struct choice *choice, uint32_t number)
{
	struct search search = { .choice = choice, .origin = &(struct origin){} };
	const struct ifaddrs *entry;
	struct ifaddrs *all;
	uint32_t found = 0;

	if (getifaddrs(&all))
		return 0;
	search.all = all;
	for_each_candidate(entry, &search)
		if (number_of(choice, ipv4(entry->ifa_addr)) == number)
			found = ipv4(entry->ifa_addr);
	freeifaddrs(all);
	return found;
}

const char *doubt_of(const struct address *address)
{
	return because("the number comes from %s on %s, which is loopback, down or a bridge that leads nowhere, so other hosts may have it too",
		       dotted(address->address).text, quoted(span_of(address->interface)));
}
