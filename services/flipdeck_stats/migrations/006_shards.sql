-- An older replica that is projecting knows nothing of shards. Once disconnected, it refuses this schema.
SELECT pg_terminate_backend(pid, 5000) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND classid = 7001 AND datname = current_database() AND usename = current_user;

-- Each of a stream's 16 shards has a position of its own. All go on from where the whole stream stood.
ALTER TABLE positions
    ADD COLUMN shard integer NOT NULL DEFAULT 0,
    DROP CONSTRAINT positions_pkey,
    ADD PRIMARY KEY (projection, stream, shard);
INSERT INTO positions
SELECT projection, stream, sequence, checksum, failure, other FROM positions, generate_series(1, 15) AS other;
