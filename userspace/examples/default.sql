-- SPDX-License-Identifier: MIT

CREATE FUNCTION objectid_new() RETURNS objectid VOLATILE SECURITY DEFINER
    RETURN pg_read_binary_file('/dev/objectid', 0, 12);

ALTER TABLE events ALTER id SET DEFAULT objectid_new();
