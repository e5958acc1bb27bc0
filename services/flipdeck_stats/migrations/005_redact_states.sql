-- SQL cannot edit a serialized commit, so redact_states.py does this migration's work, in the same transaction.
-- An older replica that is projecting would put the secrets back. Once disconnected, it refuses this schema.
SELECT pg_terminate_backend(pid, 5000) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND classid = 7001 AND datname = current_database() AND usename = current_user;
