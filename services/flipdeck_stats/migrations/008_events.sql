-- An older replica cannot write these rows, so it must give up its shards as well as its projections.
-- Once disconnected, it refuses this schema.
SELECT pg_terminate_backend(pid, 5000) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND classid IN (7001, 7003) AND datname = current_database() AND usename = current_user;

-- No row is rewritten here. backfill.py gives earlier tables their events and their new columns afterwards.

-- An event as a spectator was shown it when it happened. Rows are only ever added.
CREATE TABLE live_events (
    table_id text COLLATE "C" NOT NULL,
    number integer NOT NULL,
    version integer NOT NULL,
    time timestamptz NOT NULL,
    round integer NOT NULL,
    type text COLLATE "C" NOT NULL,
    -- Each of these is null unless the event's type has it.
    seat integer,
    card text,
    target integer,
    decision text,
    count integer,
    scores integer[],
    winners integer[],
    other_seat integer,
    other_card text,
    pile integer,
    -- The same event as the engine writes it, for live_states.state.
    packed bytea NOT NULL,
    PRIMARY KEY (table_id, number)
);
CREATE INDEX live_events_times ON live_events USING brin (time) WITH (autosummarize = on);
-- A third of all events are choices, which an index would not help to find.
CREATE INDEX live_events_types ON live_events (type, time) WHERE type <> 'choice_asked';
CREATE TABLE load_events (LIKE live_events INCLUDING ALL);

-- A move used to write the table's whole history to `state`. Now an open table's is null, and is kept in three
-- pieces: its changes, which are written when there is a new one, this head, and its rows of events.
-- live_states becomes a view that joins them, so that it reads as it always has.
DO $$
DECLARE
    kind text;
    granted record;
    definitions text[];
    definition text;
BEGIN
    FOREACH kind IN ARRAY ARRAY['live', 'load'] LOOP
        -- Users' views would follow the table to its new name. Those that select `state` are made again below.
        SELECT coalesce(array_agg(format(
            'CREATE OR REPLACE VIEW %s %s AS %s',
            theirs.oid::regclass, 'WITH (' || array_to_string(theirs.reloptions, ', ') || ')', pg_get_viewdef(theirs.oid)
        )), '{}') INTO definitions
        FROM pg_class AS ours
        JOIN pg_attribute ON attrelid = ours.oid AND attname = 'state'
        JOIN pg_depend ON refobjid = ours.oid AND refobjsubid = attnum AND classid = 'pg_rewrite'::regclass
        JOIN pg_rewrite ON pg_rewrite.oid = objid
        JOIN pg_class AS theirs ON theirs.oid = ev_class AND theirs.relkind = 'v'
        WHERE ours.oid = (kind || '_states')::regclass AND NOT ours.relrowsecurity;

        EXECUTE replace($each$
            ALTER TABLE KIND_states RENAME TO KIND_progress;
            ALTER TABLE KIND_progress
                ALTER COLUMN state DROP NOT NULL,
                ADD COLUMN turn integer,
                ADD COLUMN deadline timestamptz,
                -- Not jsonb, which takes longer to write than all the rest of the row.
                ADD COLUMN view json,
                -- Null while the table has no rows of events.
                ADD COLUMN state_head bytea;
            ALTER TABLE KIND_tables
                -- A flipdeck.v1.Table with no scores and no players' names, for lists.
                ADD COLUMN summary bytea,
                ADD COLUMN state_changes bytea;
            CREATE VIEW KIND_states AS
            SELECT table_id, version, events, update_time, score_sheet,
                coalesce(
                    state,
                    (SELECT state_changes FROM KIND_tables WHERE table_id = progress.table_id) || state_head || (
                        SELECT coalesce(string_agg(packed, '' ORDER BY number), '')
                        FROM KIND_events WHERE table_id = progress.table_id
                    )
                ) AS state,
                turn, deadline, view::jsonb
            FROM KIND_progress AS progress;
        $each$, 'KIND', kind);

        -- Whoever could read the table can read the view. Not under row security, which a view would get around.
        FOR granted IN
            SELECT columns, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS reader
            FROM pg_class, LATERAL (
                SELECT '', relacl
                UNION ALL SELECT format('(%I)', attname), attacl FROM pg_attribute WHERE attrelid = pg_class.oid
            ) AS lists (columns, acl), aclexplode(acl)
            WHERE oid = (kind || '_progress')::regclass AND privilege_type = 'SELECT' AND NOT relrowsecurity
        LOOP
            EXECUTE format('GRANT SELECT %s ON %s_states TO %s', granted.columns, kind, granted.reader);
        END LOOP;

        FOREACH definition IN ARRAY definitions LOOP
            BEGIN
                EXECUTE definition;
            EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
                -- It is another role's, or it groups by the table's key. That must not stop the upgrade.
                RAISE WARNING 'An open table''s state is now null in this view (%): %', SQLERRM, definition;
            END;
        END LOOP;
    END LOOP;
END $$;

-- The tables that backfill.py has still to do.
CREATE INDEX live_tables_unfilled ON live_tables (sequence) WHERE summary IS NULL;
