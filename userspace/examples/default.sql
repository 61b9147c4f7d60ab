-- SPDX-License-Identifier: MIT

-- Not RETURNS objectid: the domain's checks would then run as the superuser.
CREATE FUNCTION objectid_new() RETURNS bytea VOLATILE SECURITY DEFINER
    RETURN pg_catalog.pg_read_binary_file('/dev/objectid', 0, 12);

ALTER TABLE events ALTER id SET DEFAULT objectid_new();
