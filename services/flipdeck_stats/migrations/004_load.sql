-- The tables of load tests: the same rows as real ones, kept apart. They have no results.
CREATE TABLE load_tables (LIKE live_tables INCLUDING ALL) WITH (fillfactor = 90);
CREATE TABLE load_states (LIKE live_states INCLUDING ALL) WITH (fillfactor = 70, toast_tuple_target = 8160);
CREATE TABLE load_seats (LIKE live_seats INCLUDING ALL) WITH (fillfactor = 90);
