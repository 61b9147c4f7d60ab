// SPDX-License-Identifier: MIT

#include <inttypes.h>
#include <time.h>

#include "../cli.h"

struct inspection {
	bool json, local;
	bool any;	/* whether an id was shown */
};

static void describe(const struct inspection *how, const struct objectid *id)
{
	char hex[OBJECTID_HEX_LEN + 1], time[TIME_SIZE];
	struct objectid_fields fields;

	objectid_to_hex(id, hex);
	objectid_to_fields(id, &fields);
	format_time(time, fields.seconds, how->local);

	if (how->json)
		out_printf("{\"id\":\"%s\",\"time\":\"%s\",\"seconds\":%" PRIu32 ",\"machine\":\"%06"
			   PRIx32 "\",\"pid\":%" PRIu32 ",\"counter\":%" PRIu32 "}\n",
			   hex, time, fields.seconds, fields.machine, fields.pid, fields.counter);
	else
		out_printf("id       %s\n"
			   "time     %s (@%" PRIu32 ")\n"
			   "machine  %06" PRIx32 "\n"
			   "process  %" PRIu32 "\n"
			   "counter  %" PRIu32 "\n\n",
			   hex, time, fields.seconds, fields.machine, fields.pid, fields.counter);
}

static void describe_all(void *context, const struct objectid *ids, size_t count)
{
	struct inspection *inspection = context;

	for (size_t i = 0; i < count; i++) {
		describe(inspection, &ids[i]);
		inspection->any = true;
	}
}

int cmd_inspect(const struct options *opts)
{
	struct inspection inspection = { .json = opts->json, .local = opts->local };
	int status;

	tzset();
	status = read_ids(opts, false, describe_all, &inspection);
	if (inspection.any && !opts->json)
		out_printf("Machine and process mean nothing in an id from a current MongoDB driver,\n"
			   "which fills both with random bytes.\n");
	return status;
}
