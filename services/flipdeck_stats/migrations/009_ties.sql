-- An older replica that is projecting knows nothing of ties. Once disconnected, it refuses this schema.
SELECT pg_terminate_backend(pid, 5000) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND classid = 7001 AND datname = current_database() AND usename = current_user;

-- The games that had `winners` winning seats, two or more, of which the bot had `seats`.
CREATE TABLE bot_shared_wins (
    run_id text NOT NULL,
    bot text NOT NULL,
    seats integer NOT NULL,
    winners integer NOT NULL,
    games bigint NOT NULL,
    PRIMARY KEY (run_id, bot, seats, winners)
);

-- The sums show whether a run had ties, but not whose. If any had, the arena's tables refill from the log:
-- a projection with no positions starts afresh, and a run with no totals is incomplete until it is counted.
DO $$ BEGIN
    IF (SELECT sum(wins) FROM seat_wins) > (SELECT sum(games) FROM run_totals) THEN
        DELETE FROM positions WHERE projection = 'arena';
        DELETE FROM run_totals;
    END IF;
END $$;
