// SPDX-License-Identifier: MIT
/* The number that this host's IPv4 address gives it. */

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "choice.h"
#include "../cli.h"

struct dotted {
	char text[INET_ADDRSTRLEN];
};

static struct dotted dotted(uint32_t address)
{
	struct in_addr in = { htonl(address) };
	struct dotted result;

	inet_ntop(AF_INET, &in, result.text, sizeof(result.text));
	return result;
}

uint32_t host_mask(const struct choice *choice)
{
	return (uint64_t)UINT32_MAX >> choice->prefix;
}

static uint32_t address_of(const struct ifaddrs *entry)
{
	return ntohl(((const struct sockaddr_in *)entry->ifa_addr)->sin_addr.s_addr);
}

static uint64_t number_of(const struct choice *choice, const struct ifaddrs *entry)
{
	return (uint64_t)(address_of(entry) & host_mask(choice)) + choice->number;
}

/* The first address from @entry on that @choice covers, or NULL. */
static const struct ifaddrs *find(const struct choice *choice, const struct ifaddrs *entry)
{
	for (; entry; entry = entry->ifa_next)
		if (entry->ifa_addr && entry->ifa_addr->sa_family == AF_INET &&
		    (address_of(entry) & ~host_mask(choice)) == choice->network &&
		    (!*choice->interface || !strcmp(entry->ifa_name, choice->interface)))
			break;
	return entry;
}

static const char *pick(const struct choice *choice, const struct ifaddrs *all, uint32_t *number)
{
	const struct ifaddrs *first = find(choice, all), *other = first;
	const char *holder = "this host";
	char network[32];

	if (*choice->interface)
		holder = quoted(span_of(choice->interface));
	snprintf(network, sizeof(network), "%s/%u", dotted(choice->network).text, choice->prefix);
	if (!first)
		return because("%s has no address in %s", holder, network);

	/* One address on several interfaces is still one. */
	while (other && address_of(other) == address_of(first))
		other = find(choice, other->ifa_next);
	if (other)
		return because("%s has several addresses in %s, such as %s and %s: %s", holder,
			       network, dotted(address_of(first)).text,
			       dotted(address_of(other)).text,
			       *choice->interface ? "narrow the network" :
						    "narrow the network, or add --interface NAME");

	if (number_of(choice, first) > NUMBER_MAX)
		return because("%s in %s gives %#" PRIx64 ", which is above 24 bits: narrow the network, or lower the offset",
			       dotted(address_of(first)).text, network, number_of(choice, first));
	*number = number_of(choice, first);
	return NULL;
}

const char *network_number(const struct choice *choice, uint32_t *number)
{
	struct ifaddrs *all;
	const char *cause;

	if (getifaddrs(&all))
		return because("cannot list this host's addresses: %s", strerror(errno));
	cause = pick(choice, all, number);
	freeifaddrs(all);
	return cause;
}

/* Whether any address gives @number: the host may have gained others since it took it. */
bool network_gives(const struct choice *choice, uint32_t number)
{
	const struct ifaddrs *entry;
	struct ifaddrs *all;
	bool found = false;

	if (getifaddrs(&all))
		return false;
	for (entry = find(choice, all); entry; entry = find(choice, entry->ifa_next))
		found |= number_of(choice, entry) == number;
	freeifaddrs(all);
	return found;
}
