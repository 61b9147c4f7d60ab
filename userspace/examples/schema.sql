-- SPDX-License-Identifier: MIT

CREATE DOMAIN objectid AS bytea CHECK (octet_length(VALUE) = 12);

CREATE FUNCTION objectid_time(id objectid) RETURNS timestamptz IMMUTABLE PARALLEL SAFE
    RETURN to_timestamp(('x' || encode(substr(id, 1, 4), 'hex'))::bit(32)::bigint);

CREATE TABLE events (id objectid PRIMARY KEY, note text);
