-- SPDX-License-Identifier: MIT

BEGIN;
ALTER FUNCTION objectid_new() SECURITY INVOKER;
CREATE FUNCTION objectid_read() RETURNS bytea VOLATILE SECURITY DEFINER
    RETURN pg_catalog.pg_read_binary_file('/dev/objectid', 0, 12);
CREATE OR REPLACE FUNCTION objectid_new() RETURNS objectid VOLATILE RETURN objectid_read();
COMMIT;

ALTER FUNCTION objectid_time(objectid) PARALLEL SAFE;
