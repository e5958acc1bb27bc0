SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA flipdeck;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE flipdeck.bot_events (
    run_id text NOT NULL,
    bot text NOT NULL,
    event text NOT NULL,
    events bigint NOT NULL
);
CREATE TABLE flipdeck.bot_round_scores (
    run_id text NOT NULL,
    bot text NOT NULL,
    score integer NOT NULL,
    rounds bigint NOT NULL
);
CREATE TABLE flipdeck.bot_shared_wins (
    run_id text NOT NULL,
    bot text NOT NULL,
    seats integer NOT NULL,
    winners integer NOT NULL,
    games bigint NOT NULL
);
CREATE TABLE flipdeck.bot_wins (
    run_id text NOT NULL,
    bot text NOT NULL,
    wins bigint NOT NULL,
    wins_squared bigint NOT NULL
);
CREATE TABLE flipdeck.live_events (
    table_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    version integer NOT NULL,
    "time" timestamp with time zone NOT NULL,
    round integer NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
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
    packed bytea NOT NULL
);
CREATE TABLE flipdeck.live_progress (
    table_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    events integer NOT NULL,
    update_time timestamp with time zone NOT NULL,
    score_sheet jsonb NOT NULL,
    state bytea,
    turn integer,
    deadline timestamp with time zone,
    view json,
    state_head bytea
)
WITH (fillfactor='70', toast_tuple_target='8160');
CREATE TABLE flipdeck.live_results (
    name text NOT NULL,
    human boolean NOT NULL,
    game text NOT NULL,
    games bigint NOT NULL,
    seats bigint NOT NULL,
    wins bigint NOT NULL
)
WITH (fillfactor='90');
CREATE TABLE flipdeck.live_seats (
    table_id text NOT NULL COLLATE pg_catalog."C",
    seat integer NOT NULL,
    name text NOT NULL,
    human boolean NOT NULL,
    bot text,
    total integer,
    won boolean,
    player_id text COLLATE pg_catalog."C"
)
WITH (fillfactor='90');
CREATE TABLE flipdeck.live_tables (
    table_id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    game text NOT NULL,
    rules jsonb NOT NULL,
    seats integer NOT NULL,
    phase text NOT NULL,
    listed boolean NOT NULL,
    counted boolean NOT NULL,
    seed_hash text NOT NULL,
    create_time timestamp with time zone NOT NULL,
    end_time timestamp with time zone,
    summary bytea,
    state_changes bytea
)
WITH (fillfactor='90');
CREATE VIEW flipdeck.live_states AS
 SELECT progress.table_id,
    progress.version,
    progress.events,
    progress.update_time,
    progress.score_sheet,
    COALESCE(progress.state, ((( SELECT live_tables.state_changes
           FROM flipdeck.live_tables
          WHERE (live_tables.table_id = progress.table_id)) || progress.state_head) || ( SELECT COALESCE(string_agg(live_events.packed, '\x'::bytea ORDER BY live_events.number), '\x'::bytea) AS "coalesce"
           FROM flipdeck.live_events
          WHERE (live_events.table_id = progress.table_id)))) AS state,
    progress.turn,
    progress.deadline,
    (progress.view)::jsonb AS view
   FROM flipdeck.live_progress progress;
CREATE TABLE flipdeck.load_events (
    table_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    version integer NOT NULL,
    "time" timestamp with time zone NOT NULL,
    round integer NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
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
    packed bytea NOT NULL
);
CREATE TABLE flipdeck.load_player_tables (
    table_id text NOT NULL COLLATE pg_catalog."C",
    player_id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    game text NOT NULL,
    phase text NOT NULL
);
CREATE TABLE flipdeck.load_progress (
    table_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    events integer NOT NULL,
    update_time timestamp with time zone NOT NULL,
    score_sheet jsonb NOT NULL,
    state bytea,
    turn integer,
    deadline timestamp with time zone,
    view json,
    state_head bytea
)
WITH (fillfactor='70', toast_tuple_target='8160');
CREATE TABLE flipdeck.load_seats (
    table_id text NOT NULL COLLATE pg_catalog."C",
    seat integer NOT NULL,
    name text NOT NULL,
    human boolean NOT NULL,
    bot text,
    total integer,
    won boolean,
    player_id text COLLATE pg_catalog."C"
)
WITH (fillfactor='90');
CREATE TABLE flipdeck.load_tables (
    table_id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    game text NOT NULL,
    rules jsonb NOT NULL,
    seats integer NOT NULL,
    phase text NOT NULL,
    listed boolean NOT NULL,
    counted boolean NOT NULL,
    seed_hash text NOT NULL,
    create_time timestamp with time zone NOT NULL,
    end_time timestamp with time zone,
    summary bytea,
    state_changes bytea
)
WITH (fillfactor='90');
CREATE VIEW flipdeck.load_states AS
 SELECT progress.table_id,
    progress.version,
    progress.events,
    progress.update_time,
    progress.score_sheet,
    COALESCE(progress.state, ((( SELECT load_tables.state_changes
           FROM flipdeck.load_tables
          WHERE (load_tables.table_id = progress.table_id)) || progress.state_head) || ( SELECT COALESCE(string_agg(load_events.packed, '\x'::bytea ORDER BY load_events.number), '\x'::bytea) AS "coalesce"
           FROM flipdeck.load_events
          WHERE (load_events.table_id = progress.table_id)))) AS state,
    progress.turn,
    progress.deadline,
    (progress.view)::jsonb AS view
   FROM flipdeck.load_progress progress;
CREATE TABLE flipdeck.migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE flipdeck.notable_games (
    run_id text NOT NULL,
    kind text NOT NULL,
    value bigint NOT NULL,
    game bigint NOT NULL
);
CREATE TABLE flipdeck.pending_ratings (
    sequence bigint NOT NULL,
    seat integer NOT NULL,
    game text NOT NULL,
    player_id text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    won boolean NOT NULL
);
CREATE TABLE flipdeck.player_results (
    player_id text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL,
    games bigint NOT NULL,
    wins bigint NOT NULL
)
WITH (fillfactor='90');
CREATE TABLE flipdeck.player_tables (
    table_id text NOT NULL COLLATE pg_catalog."C",
    player_id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    game text NOT NULL,
    phase text NOT NULL
);
CREATE TABLE flipdeck.positions (
    projection text NOT NULL,
    stream text NOT NULL,
    sequence bigint DEFAULT 0 NOT NULL,
    checksum bigint,
    failure text,
    shard integer DEFAULT 0 NOT NULL
);
CREATE TABLE flipdeck.profiles (
    player_id text NOT NULL COLLATE pg_catalog."C",
    name text
);
CREATE TABLE flipdeck.ratings (
    player_id text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL,
    rating double precision NOT NULL,
    mu double precision NOT NULL,
    sigma double precision NOT NULL,
    rated_games integer NOT NULL,
    rated_wins integer NOT NULL
);
CREATE TABLE flipdeck.run_totals (
    run_id text NOT NULL,
    batches bigint NOT NULL,
    games bigint NOT NULL,
    events bigint NOT NULL,
    rounds bigint NOT NULL,
    log_bytes bigint NOT NULL,
    last_played timestamp with time zone NOT NULL
);
CREATE TABLE flipdeck.run_workers (
    run_id text NOT NULL,
    worker text NOT NULL
);
CREATE TABLE flipdeck.runs (
    run_id text NOT NULL,
    game text NOT NULL,
    rules jsonb NOT NULL,
    bots text[] NOT NULL,
    games bigint NOT NULL,
    seed numeric(20,0) NOT NULL,
    state text NOT NULL,
    start_time timestamp with time zone NOT NULL
);
CREATE TABLE flipdeck.seat_wins (
    run_id text NOT NULL,
    seat integer NOT NULL,
    wins bigint NOT NULL
);
INSERT INTO flipdeck.bot_events VALUES
	('e7s4clbvwcul', 'threshold:20', 'card_dropped', 2),
	('e7s4clbvwcul', 'threshold:25', 'card_received', 2),
	('e7s4clbvwcul', 'threshold:25', 'flips_abandoned', 1),
	('e7s4clbvwcul', 'threshold:20', 'round_started', 6),
	('e7s4clbvwcul', 'threshold:20', 'choice_asked', 22),
	('e7s4clbvwcul', 'threshold:20', 'round_scored', 6),
	('e7s4clbvwcul', 'threshold:20', 'game_ended', 2),
	('e7s4clbvwcul', 'threshold:20', 'card_dealt', 9),
	('e7s4clbvwcul', 'threshold:20', 'card_flipped', 16),
	('e7s4clbvwcul', 'threshold:20', 'card_forced', 7),
	('e7s4clbvwcul', 'threshold:20', 'seat_stayed', 7),
	('e7s4clbvwcul', 'threshold:20', 'seat_busted', 3),
	('e7s4clbvwcul', 'threshold:20', 'flips_started', 4),
	('e7s4clbvwcul', 'threshold:20', 'flips_abandoned', 1),
	('e7s4clbvwcul', 'threshold:20', 'card_held', 5),
	('e7s4clbvwcul', 'threshold:20', 'card_aimed', 3),
	('e7s4clbvwcul', 'threshold:20', 'card_received', 2),
	('e7s4clbvwcul', 'threshold:20', 'flips_ended', 3),
	('e7s4clbvwcul', 'threshold:25', 'round_started', 4),
	('e7s4clbvwcul', 'threshold:25', 'choice_asked', 42),
	('e7s4clbvwcul', 'threshold:25', 'card_dealt', 10),
	('e7s4clbvwcul', 'threshold:25', 'card_flipped', 26),
	('e7s4clbvwcul', 'threshold:25', 'seat_stayed', 8),
	('e7s4clbvwcul', 'threshold:25', 'seat_busted', 2),
	('e7s4clbvwcul', 'threshold:25', 'card_held', 8),
	('e7s4clbvwcul', 'threshold:25', 'card_aimed', 10),
	('e7s4clbvwcul', 'threshold:25', 'cards_swapped', 1),
	('e7s4clbvwcul', 'threshold:25', 'round_scored', 4),
	('e7s4clbvwcul', 'threshold:25', 'game_ended', 2),
	('e7s4clbvwcul', 'threshold:25', 'card_forced', 9),
	('e7s4clbvwcul', 'threshold:25', 'card_deferred', 3),
	('e7s4clbvwcul', 'threshold:25', 'card_dropped', 1),
	('e7s4clbvwcul', 'threshold:25', 'flips_started', 3),
	('e7s4clbvwcul', 'threshold:25', 'flips_ended', 2),
	('e7s4clbvwcul', 'threshold:25', 'card_discarded', 1);
INSERT INTO flipdeck.bot_round_scores VALUES
	('e7s4clbvwcul', 'threshold:20', 13, 1),
	('e7s4clbvwcul', 'threshold:25', 25, 1),
	('e7s4clbvwcul', 'threshold:20', 0, 3),
	('e7s4clbvwcul', 'threshold:20', 4, 1),
	('e7s4clbvwcul', 'threshold:20', 21, 1),
	('e7s4clbvwcul', 'threshold:20', 22, 2),
	('e7s4clbvwcul', 'threshold:20', 25, 2),
	('e7s4clbvwcul', 'threshold:25', 0, 2),
	('e7s4clbvwcul', 'threshold:25', 30, 3),
	('e7s4clbvwcul', 'threshold:25', 31, 1),
	('e7s4clbvwcul', 'threshold:25', 33, 1),
	('e7s4clbvwcul', 'threshold:25', 34, 2);
INSERT INTO flipdeck.bot_wins VALUES
	('e7s4clbvwcul', 'threshold:20', 0, 0),
	('e7s4clbvwcul', 'threshold:25', 4, 4);
INSERT INTO flipdeck.live_events VALUES
	('tfdyekcvmo4u', 1, 3, '2026-12-29 05:36:04.183+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000001fc'),
	('tfdyekcvmo4u', 2, 3, '2026-12-29 05:36:04.183+00', 1, 'card_dealt', 1, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0b28'),
	('tfdyekcvmo4u', 3, 3, '2026-12-29 05:36:04.183+00', 1, 'card_dealt', 2, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2a28'),
	('tfdyekcvmo4u', 4, 3, '2026-12-29 05:36:04.183+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('tfdyekcvmo4u', 5, 5, '2026-12-29 05:36:25.732+00', 1, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('tfdyekcvmo4u', 6, 5, '2026-12-29 05:36:25.732+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('tfdyekcvmo4u', 7, 7, '2026-12-29 05:36:26.99+00', 1, 'card_flipped', 2, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2a30'),
	('tfdyekcvmo4u', 8, 7, '2026-12-29 05:36:26.99+00', 1, 'seat_busted', 2, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2a48'),
	('tfdyekcvmo4u', 9, 7, '2026-12-29 05:36:26.99+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{11,0}', NULL, NULL, NULL, NULL, '\x00180bfc00fc'),
	('tfdyekcvmo4u', 10, 7, '2026-12-29 05:36:26.99+00', 2, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x200002fc'),
	('tfdyekcvmo4u', 11, 7, '2026-12-29 05:36:26.99+00', 2, 'card_dealt', 2, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2628'),
	('tfdyekcvmo4u', 12, 7, '2026-12-29 05:36:26.99+00', 2, 'card_dealt', 1, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0728'),
	('tfdyekcvmo4u', 13, 7, '2026-12-29 05:36:26.99+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('tfdyekcvmo4u', 14, 8, '2026-12-29 05:36:27.007+00', 2, 'card_flipped', 2, '+8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x3030'),
	('tfdyekcvmo4u', 15, 8, '2026-12-29 05:36:27.007+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('tfdyekcvmo4u', 16, 10, '2026-12-29 05:36:27.152+00', 2, 'card_flipped', 1, '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0930'),
	('tfdyekcvmo4u', 17, 10, '2026-12-29 05:36:27.152+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('tfdyekcvmo4u', 18, 11, '2026-12-29 05:36:27.164+00', 2, 'card_flipped', 2, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2630'),
	('tfdyekcvmo4u', 19, 11, '2026-12-29 05:36:27.164+00', 2, 'seat_busted', 2, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2648'),
	('tfdyekcvmo4u', 20, 11, '2026-12-29 05:36:27.164+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('tfdyekcvmo4u', 21, 12, '2026-12-29 05:36:27.176+00', 2, 'card_flipped', 1, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0b30'),
	('tfdyekcvmo4u', 22, 12, '2026-12-29 05:36:27.176+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('tfdyekcvmo4u', 23, 13, '2026-12-29 05:36:27.202+00', 2, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('tfdyekcvmo4u', 24, 13, '2026-12-29 05:36:27.202+00', 2, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{27,0}', NULL, NULL, NULL, NULL, '\x00181bfc00fc'),
	('tfdyekcvmo4u', 25, 13, '2026-12-29 05:36:27.202+00', 3, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000003fc'),
	('tfdyekcvmo4u', 26, 13, '2026-12-29 05:36:27.202+00', 3, 'card_dealt', 1, 'flip-three', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1428'),
	('tfdyekcvmo4u', 27, 13, '2026-12-29 05:36:27.202+00', 3, 'card_held', 1, 'flip-three', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1458'),
	('tfdyekcvmo4u', 28, 13, '2026-12-29 05:36:27.202+00', 3, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('tfdyekcvmo4u', 29, 15, '2026-12-29 05:36:27.422+00', 3, 'card_aimed', 1, 'flip-three', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x146800fc'),
	('tfdyekcvmo4u', 30, 15, '2026-12-29 05:36:27.422+00', 3, 'flips_started', 1, 'flip-three', NULL, NULL, 3, NULL, NULL, NULL, NULL, NULL, '\x148003fc'),
	('tfdyekcvmo4u', 31, 15, '2026-12-29 05:36:27.422+00', 3, 'card_forced', 1, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0b38'),
	('tfdyekcvmo4u', 32, 15, '2026-12-29 05:36:27.422+00', 3, 'card_forced', 1, 'flip-three', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1438'),
	('tfdyekcvmo4u', 33, 15, '2026-12-29 05:36:27.422+00', 3, 'card_deferred', 1, 'flip-three', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1460'),
	('tfdyekcvmo4u', 34, 15, '2026-12-29 05:36:27.422+00', 3, 'card_forced', 1, '+6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0f38'),
	('tfdyekcvmo4u', 35, 15, '2026-12-29 05:36:27.422+00', 3, 'flips_ended', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0088'),
	('tfdyekcvmo4u', 36, 15, '2026-12-29 05:36:27.422+00', 3, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('tfdyekcvmo4u', 37, 16, '2026-12-29 05:36:27.524+00', 3, 'card_aimed', 1, 'flip-three', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x146800fc'),
	('tfdyekcvmo4u', 38, 16, '2026-12-29 05:36:27.524+00', 3, 'flips_started', 1, 'flip-three', NULL, NULL, 3, NULL, NULL, NULL, NULL, NULL, '\x148003fc'),
	('tfdyekcvmo4u', 39, 16, '2026-12-29 05:36:27.524+00', 3, 'card_forced', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c38'),
	('tfdyekcvmo4u', 40, 16, '2026-12-29 05:36:27.524+00', 3, 'card_forced', 1, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a38'),
	('tfdyekcvmo4u', 41, 16, '2026-12-29 05:36:27.524+00', 3, 'card_forced', 1, '8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0838'),
	('tfdyekcvmo4u', 42, 16, '2026-12-29 05:36:27.524+00', 3, 'flips_ended', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0088'),
	('tfdyekcvmo4u', 43, 16, '2026-12-29 05:36:27.524+00', 3, 'card_dealt', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c28'),
	('tfdyekcvmo4u', 44, 16, '2026-12-29 05:36:27.524+00', 3, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('tfdyekcvmo4u', 45, 17, '2026-12-29 05:36:27.644+00', 3, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('tfdyekcvmo4u', 46, 17, '2026-12-29 05:36:27.644+00', 3, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('tfdyekcvmo4u', 47, 18, '2026-12-29 05:36:27.721+00', 3, 'card_flipped', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2730'),
	('tfdyekcvmo4u', 48, 18, '2026-12-29 05:36:27.721+00', 3, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('tfdyekcvmo4u', 49, 19, '2026-12-29 05:36:27.788+00', 3, 'card_flipped', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c30'),
	('tfdyekcvmo4u', 50, 19, '2026-12-29 05:36:27.788+00', 3, 'seat_busted', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c48'),
	('tfdyekcvmo4u', 51, 19, '2026-12-29 05:36:27.788+00', 3, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{47,0}', NULL, NULL, NULL, NULL, '\x00182ffc00fc'),
	('tfdyekcvmo4u', 52, 19, '2026-12-29 05:36:27.788+00', 3, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{1}', NULL, NULL, NULL, '\x002000fc'),
	('s7flf7ak5asq', 1, 2, '2026-12-29 05:36:28.206+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000001fc'),
	('s7flf7ak5asq', 2, 2, '2026-12-29 05:36:28.206+00', 1, 'card_dealt', 1, 'flip-three', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1428'),
	('s7flf7ak5asq', 3, 2, '2026-12-29 05:36:28.206+00', 1, 'card_held', 1, 'flip-three', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1458'),
	('s7flf7ak5asq', 4, 2, '2026-12-29 05:36:28.206+00', 1, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('s7flf7ak5asq', 5, 3, '2026-12-29 05:36:28.41+00', 1, 'card_aimed', 1, 'flip-three', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x146800fc'),
	('s7flf7ak5asq', 6, 3, '2026-12-29 05:36:28.41+00', 1, 'flips_started', 1, 'flip-three', NULL, NULL, 3, NULL, NULL, NULL, NULL, NULL, '\x148003fc'),
	('s7flf7ak5asq', 7, 3, '2026-12-29 05:36:28.41+00', 1, 'card_forced', 1, '3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0338'),
	('s7flf7ak5asq', 8, 3, '2026-12-29 05:36:28.41+00', 1, 'card_forced', 1, '5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0538'),
	('s7flf7ak5asq', 9, 3, '2026-12-29 05:36:28.41+00', 1, 'card_forced', 1, 'flip-three', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1438'),
	('s7flf7ak5asq', 10, 3, '2026-12-29 05:36:28.41+00', 1, 'card_deferred', 1, 'flip-three', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1460'),
	('s7flf7ak5asq', 11, 3, '2026-12-29 05:36:28.41+00', 1, 'flips_ended', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0088'),
	('s7flf7ak5asq', 12, 3, '2026-12-29 05:36:28.41+00', 1, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('s7flf7ak5asq', 13, 4, '2026-12-29 05:36:28.463+00', 1, 'card_aimed', 1, 'flip-three', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x146800fc'),
	('s7flf7ak5asq', 14, 4, '2026-12-29 05:36:28.463+00', 1, 'flips_started', 1, 'flip-three', NULL, NULL, 3, NULL, NULL, NULL, NULL, NULL, '\x148003fc'),
	('s7flf7ak5asq', 15, 4, '2026-12-29 05:36:28.463+00', 1, 'card_forced', 1, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0638'),
	('s7flf7ak5asq', 16, 4, '2026-12-29 05:36:28.463+00', 1, 'card_forced', 1, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0638'),
	('s7flf7ak5asq', 17, 4, '2026-12-29 05:36:28.463+00', 1, 'seat_busted', 1, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0648'),
	('s7flf7ak5asq', 18, 4, '2026-12-29 05:36:28.463+00', 1, 'flips_abandoned', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0090'),
	('s7flf7ak5asq', 19, 4, '2026-12-29 05:36:28.463+00', 1, 'card_dealt', 2, '5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2528'),
	('s7flf7ak5asq', 20, 4, '2026-12-29 05:36:28.463+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 21, 5, '2026-12-29 05:36:28.503+00', 1, 'card_flipped', 2, '4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2430'),
	('s7flf7ak5asq', 22, 5, '2026-12-29 05:36:28.503+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 23, 6, '2026-12-29 05:36:28.545+00', 1, 'card_flipped', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c30'),
	('s7flf7ak5asq', 24, 6, '2026-12-29 05:36:28.545+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 25, 7, '2026-12-29 05:36:28.6+00', 1, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('s7flf7ak5asq', 104, 35, '2026-12-29 05:36:30.121+00', 7, 'card_dealt', 1, '3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0328'),
	('s7flf7ak5asq', 26, 7, '2026-12-29 05:36:28.6+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{0,21}', NULL, NULL, NULL, NULL, '\x001800fc15fc'),
	('s7flf7ak5asq', 27, 7, '2026-12-29 05:36:28.6+00', 2, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x200002fc'),
	('s7flf7ak5asq', 28, 7, '2026-12-29 05:36:28.6+00', 2, 'card_dealt', 2, '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2928'),
	('s7flf7ak5asq', 29, 7, '2026-12-29 05:36:28.6+00', 2, 'card_dealt', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c28'),
	('s7flf7ak5asq', 30, 7, '2026-12-29 05:36:28.6+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 31, 8, '2026-12-29 05:36:28.665+00', 2, 'card_flipped', 2, '1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2130'),
	('s7flf7ak5asq', 32, 8, '2026-12-29 05:36:28.665+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 33, 9, '2026-12-29 05:36:28.709+00', 2, 'card_flipped', 1, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0b30'),
	('s7flf7ak5asq', 34, 9, '2026-12-29 05:36:28.709+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 35, 10, '2026-12-29 05:36:28.775+00', 2, 'card_flipped', 2, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2630'),
	('s7flf7ak5asq', 36, 10, '2026-12-29 05:36:28.775+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 37, 11, '2026-12-29 05:36:28.836+00', 2, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('s7flf7ak5asq', 38, 11, '2026-12-29 05:36:28.836+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 39, 12, '2026-12-29 05:36:28.893+00', 2, 'card_flipped', 2, '8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2830'),
	('s7flf7ak5asq', 40, 12, '2026-12-29 05:36:28.893+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 41, 13, '2026-12-29 05:36:28.956+00', 2, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('s7flf7ak5asq', 42, 13, '2026-12-29 05:36:28.956+00', 2, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{23,24}', NULL, NULL, NULL, NULL, '\x001817fc18fc'),
	('s7flf7ak5asq', 43, 13, '2026-12-29 05:36:28.956+00', 3, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000003fc'),
	('s7flf7ak5asq', 44, 13, '2026-12-29 05:36:28.956+00', 3, 'card_dealt', 1, '5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0528'),
	('s7flf7ak5asq', 45, 13, '2026-12-29 05:36:28.956+00', 3, 'card_dealt', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2b28'),
	('s7flf7ak5asq', 46, 13, '2026-12-29 05:36:28.956+00', 3, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 47, 14, '2026-12-29 05:36:29.019+00', 3, 'card_flipped', 1, '8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0830');
INSERT INTO flipdeck.live_events VALUES
	('s7flf7ak5asq', 48, 14, '2026-12-29 05:36:29.019+00', 3, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 49, 15, '2026-12-29 05:36:29.076+00', 3, 'card_flipped', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c30'),
	('s7flf7ak5asq', 50, 15, '2026-12-29 05:36:29.076+00', 3, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 51, 16, '2026-12-29 05:36:29.122+00', 3, 'card_flipped', 1, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a30'),
	('s7flf7ak5asq', 52, 16, '2026-12-29 05:36:29.122+00', 3, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 53, 17, '2026-12-29 05:36:29.191+00', 3, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('s7flf7ak5asq', 54, 17, '2026-12-29 05:36:29.191+00', 3, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 55, 18, '2026-12-29 05:36:29.24+00', 3, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('s7flf7ak5asq', 56, 18, '2026-12-29 05:36:29.24+00', 3, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{23,23}', NULL, NULL, NULL, NULL, '\x001817fc17fc'),
	('s7flf7ak5asq', 57, 18, '2026-12-29 05:36:29.24+00', 4, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x200004fc'),
	('s7flf7ak5asq', 58, 18, '2026-12-29 05:36:29.24+00', 4, 'card_dealt', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c28'),
	('s7flf7ak5asq', 59, 18, '2026-12-29 05:36:29.24+00', 4, 'card_dealt', 1, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0b28'),
	('s7flf7ak5asq', 60, 18, '2026-12-29 05:36:29.24+00', 4, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 61, 19, '2026-12-29 05:36:29.289+00', 4, 'card_flipped', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2730'),
	('s7flf7ak5asq', 62, 19, '2026-12-29 05:36:29.289+00', 4, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 63, 20, '2026-12-29 05:36:29.348+00', 4, 'card_flipped', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c30'),
	('s7flf7ak5asq', 64, 20, '2026-12-29 05:36:29.348+00', 4, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 65, 21, '2026-12-29 05:36:29.399+00', 4, 'card_flipped', 2, '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2930'),
	('s7flf7ak5asq', 66, 21, '2026-12-29 05:36:29.399+00', 4, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 67, 22, '2026-12-29 05:36:29.452+00', 4, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('s7flf7ak5asq', 68, 22, '2026-12-29 05:36:29.452+00', 4, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 69, 23, '2026-12-29 05:36:29.507+00', 4, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('s7flf7ak5asq', 70, 23, '2026-12-29 05:36:29.507+00', 4, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{23,28}', NULL, NULL, NULL, NULL, '\x001817fc1cfc'),
	('s7flf7ak5asq', 71, 23, '2026-12-29 05:36:29.507+00', 5, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000005fc'),
	('s7flf7ak5asq', 72, 23, '2026-12-29 05:36:29.507+00', 5, 'card_dealt', 1, '8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0828'),
	('s7flf7ak5asq', 73, 23, '2026-12-29 05:36:29.507+00', 5, 'card_dealt', 2, '+10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x3128'),
	('s7flf7ak5asq', 74, 23, '2026-12-29 05:36:29.507+00', 5, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 75, 24, '2026-12-29 05:36:29.557+00', 5, 'card_flipped', 1, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0b30'),
	('s7flf7ak5asq', 76, 24, '2026-12-29 05:36:29.557+00', 5, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 77, 25, '2026-12-29 05:36:29.618+00', 5, 'card_flipped', 2, '4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2430'),
	('s7flf7ak5asq', 78, 25, '2026-12-29 05:36:29.618+00', 5, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 79, 26, '2026-12-29 05:36:29.696+00', 5, 'card_flipped', 1, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0730'),
	('s7flf7ak5asq', 80, 26, '2026-12-29 05:36:29.696+00', 5, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 81, 27, '2026-12-29 05:36:29.742+00', 5, 'card_flipped', 2, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2a30'),
	('s7flf7ak5asq', 82, 27, '2026-12-29 05:36:29.742+00', 5, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 83, 28, '2026-12-29 05:36:29.796+00', 5, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('s7flf7ak5asq', 84, 28, '2026-12-29 05:36:29.796+00', 5, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 85, 29, '2026-12-29 05:36:29.844+00', 5, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('s7flf7ak5asq', 86, 29, '2026-12-29 05:36:29.844+00', 5, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{26,24}', NULL, NULL, NULL, NULL, '\x00181afc18fc'),
	('s7flf7ak5asq', 87, 29, '2026-12-29 05:36:29.844+00', 6, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x200006fc'),
	('s7flf7ak5asq', 88, 29, '2026-12-29 05:36:29.844+00', 6, 'card_dealt', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c28'),
	('s7flf7ak5asq', 89, 29, '2026-12-29 05:36:29.844+00', 6, 'card_dealt', 1, '+8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1028'),
	('s7flf7ak5asq', 90, 29, '2026-12-29 05:36:29.844+00', 6, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 91, 30, '2026-12-29 05:36:29.897+00', 6, 'card_flipped', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2b30'),
	('s7flf7ak5asq', 92, 30, '2026-12-29 05:36:29.897+00', 6, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 93, 31, '2026-12-29 05:36:29.941+00', 6, 'card_flipped', 1, '+4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0e30'),
	('s7flf7ak5asq', 94, 31, '2026-12-29 05:36:29.941+00', 6, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 95, 32, '2026-12-29 05:36:30.001+00', 6, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('s7flf7ak5asq', 96, 32, '2026-12-29 05:36:30.001+00', 6, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 97, 33, '2026-12-29 05:36:30.037+00', 6, 'card_flipped', 1, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0730'),
	('s7flf7ak5asq', 98, 33, '2026-12-29 05:36:30.037+00', 6, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 99, 34, '2026-12-29 05:36:30.081+00', 6, 'card_flipped', 1, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a30'),
	('s7flf7ak5asq', 100, 34, '2026-12-29 05:36:30.081+00', 6, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 101, 35, '2026-12-29 05:36:30.121+00', 6, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('s7flf7ak5asq', 102, 35, '2026-12-29 05:36:30.121+00', 6, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{29,23}', NULL, NULL, NULL, NULL, '\x00181dfc17fc'),
	('s7flf7ak5asq', 103, 35, '2026-12-29 05:36:30.121+00', 7, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000007fc'),
	('s7flf7ak5asq', 105, 35, '2026-12-29 05:36:30.121+00', 7, 'card_dealt', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2728'),
	('s7flf7ak5asq', 106, 35, '2026-12-29 05:36:30.121+00', 7, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 107, 36, '2026-12-29 05:36:30.153+00', 7, 'card_flipped', 1, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a30'),
	('s7flf7ak5asq', 108, 36, '2026-12-29 05:36:30.153+00', 7, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 109, 37, '2026-12-29 05:36:30.18+00', 7, 'card_flipped', 2, 'second-chance', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x3530'),
	('s7flf7ak5asq', 110, 37, '2026-12-29 05:36:30.18+00', 7, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 111, 38, '2026-12-29 05:36:30.234+00', 7, 'card_flipped', 1, '5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0530'),
	('s7flf7ak5asq', 112, 38, '2026-12-29 05:36:30.234+00', 7, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 113, 39, '2026-12-29 05:36:30.275+00', 7, 'card_flipped', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2730'),
	('s7flf7ak5asq', 114, 39, '2026-12-29 05:36:30.275+00', 7, 'seat_saved', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x27a0'),
	('s7flf7ak5asq', 115, 39, '2026-12-29 05:36:30.275+00', 7, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 116, 40, '2026-12-29 05:36:30.308+00', 7, 'card_flipped', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c30'),
	('s7flf7ak5asq', 117, 40, '2026-12-29 05:36:30.308+00', 7, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 118, 41, '2026-12-29 05:36:30.337+00', 7, 'card_flipped', 2, '8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2830'),
	('s7flf7ak5asq', 119, 41, '2026-12-29 05:36:30.337+00', 7, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 120, 42, '2026-12-29 05:36:30.366+00', 7, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('s7flf7ak5asq', 121, 42, '2026-12-29 05:36:30.366+00', 7, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 122, 43, '2026-12-29 05:36:30.413+00', 7, 'card_flipped', 2, 'x2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x3230'),
	('s7flf7ak5asq', 123, 43, '2026-12-29 05:36:30.413+00', 7, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 124, 44, '2026-12-29 05:36:30.485+00', 7, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('s7flf7ak5asq', 125, 44, '2026-12-29 05:36:30.485+00', 7, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{30,30}', NULL, NULL, NULL, NULL, '\x00181efc1efc'),
	('s7flf7ak5asq', 126, 44, '2026-12-29 05:36:30.485+00', 8, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x200008fc'),
	('s7flf7ak5asq', 127, 44, '2026-12-29 05:36:30.485+00', 8, 'card_dealt', 2, 'second-chance', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x3528'),
	('s7flf7ak5asq', 128, 44, '2026-12-29 05:36:30.485+00', 8, 'card_dealt', 1, '5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0528'),
	('s7flf7ak5asq', 129, 44, '2026-12-29 05:36:30.485+00', 8, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 130, 45, '2026-12-29 05:36:30.516+00', 8, 'card_flipped', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2730'),
	('s7flf7ak5asq', 131, 45, '2026-12-29 05:36:30.516+00', 8, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 132, 46, '2026-12-29 05:36:30.588+00', 8, 'card_flipped', 1, '2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0230'),
	('s7flf7ak5asq', 133, 46, '2026-12-29 05:36:30.588+00', 8, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 134, 47, '2026-12-29 05:36:30.663+00', 8, 'card_flipped', 2, '0', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2030'),
	('s7flf7ak5asq', 135, 47, '2026-12-29 05:36:30.663+00', 8, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('s7flf7ak5asq', 136, 48, '2026-12-29 05:36:30.7+00', 8, 'card_flipped', 1, '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0930'),
	('s7flf7ak5asq', 137, 48, '2026-12-29 05:36:30.7+00', 8, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 138, 49, '2026-12-29 05:36:30.742+00', 8, 'card_flipped', 2, 'freeze', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x3330'),
	('s7flf7ak5asq', 139, 49, '2026-12-29 05:36:30.742+00', 8, 'card_held', 2, 'freeze', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x3358'),
	('s7flf7ak5asq', 140, 49, '2026-12-29 05:36:30.742+00', 8, 'choice_asked', 2, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x2108'),
	('s7flf7ak5asq', 141, 50, '2026-12-29 05:36:30.796+00', 8, 'card_aimed', 2, 'freeze', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x336800fc'),
	('s7flf7ak5asq', 142, 50, '2026-12-29 05:36:30.796+00', 8, 'seat_frozen', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x00a8'),
	('s7flf7ak5asq', 143, 50, '2026-12-29 05:36:30.796+00', 8, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 144, 51, '2026-12-29 05:36:30.835+00', 8, 'card_flipped', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2b30'),
	('s7flf7ak5asq', 145, 51, '2026-12-29 05:36:30.835+00', 8, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 146, 52, '2026-12-29 05:36:30.905+00', 8, 'card_flipped', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c30'),
	('s7flf7ak5asq', 147, 52, '2026-12-29 05:36:30.905+00', 8, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('s7flf7ak5asq', 148, 53, '2026-12-29 05:36:30.966+00', 8, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040');
INSERT INTO flipdeck.live_events VALUES
	('s7flf7ak5asq', 149, 53, '2026-12-29 05:36:30.966+00', 8, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{16,30}', NULL, NULL, NULL, NULL, '\x001810fc1efc'),
	('s7flf7ak5asq', 150, 53, '2026-12-29 05:36:30.966+00', 8, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{2}', NULL, NULL, NULL, '\x002001fc'),
	('6wx2jkpl4gxc', 1, 2, '2026-12-29 05:36:31.209+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000001fc'),
	('6wx2jkpl4gxc', 2, 2, '2026-12-29 05:36:31.209+00', 1, 'card_dealt', 1, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0628'),
	('6wx2jkpl4gxc', 3, 2, '2026-12-29 05:36:31.209+00', 1, 'card_dealt', 2, '+8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x3028'),
	('6wx2jkpl4gxc', 4, 2, '2026-12-29 05:36:31.209+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('mo2louqg6twm', 1, 9, '2026-12-29 05:36:31.824+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000001fc'),
	('mo2louqg6twm', 2, 9, '2026-12-29 05:36:31.824+00', 1, 'card_dealt', 1, '-2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1028'),
	('mo2louqg6twm', 3, 9, '2026-12-29 05:36:31.824+00', 1, 'card_held', 1, '-2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1058'),
	('mo2louqg6twm', 4, 9, '2026-12-29 05:36:31.824+00', 1, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('mo2louqg6twm', 5, 10, '2026-12-29 05:36:31.909+00', 1, 'card_aimed', 1, '-2', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x106800fc'),
	('mo2louqg6twm', 6, 10, '2026-12-29 05:36:31.909+00', 1, 'card_received', 1, '-2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1078'),
	('mo2louqg6twm', 7, 10, '2026-12-29 05:36:31.909+00', 1, 'card_dealt', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2728'),
	('mo2louqg6twm', 8, 10, '2026-12-29 05:36:31.909+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('mo2louqg6twm', 9, 11, '2026-12-29 05:36:31.957+00', 1, 'card_flipped', 1, '13', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0d30'),
	('mo2louqg6twm', 10, 11, '2026-12-29 05:36:31.957+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('mo2louqg6twm', 11, 12, '2026-12-29 05:36:32.001+00', 1, 'card_flipped', 2, '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2930'),
	('mo2louqg6twm', 12, 12, '2026-12-29 05:36:32.001+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('mo2louqg6twm', 13, 13, '2026-12-29 05:36:32.049+00', 1, 'card_flipped', 1, '-4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1130'),
	('mo2louqg6twm', 14, 13, '2026-12-29 05:36:32.049+00', 1, 'card_held', 1, '-4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1158'),
	('mo2louqg6twm', 15, 13, '2026-12-29 05:36:32.049+00', 1, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('mo2louqg6twm', 16, 14, '2026-12-29 05:36:32.082+00', 1, 'card_aimed', 1, '-4', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x116800fc'),
	('mo2louqg6twm', 17, 14, '2026-12-29 05:36:32.082+00', 1, 'card_received', 1, '-4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1178'),
	('mo2louqg6twm', 18, 14, '2026-12-29 05:36:32.082+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('mo2louqg6twm', 19, 15, '2026-12-29 05:36:32.116+00', 1, 'card_flipped', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2b30'),
	('mo2louqg6twm', 20, 15, '2026-12-29 05:36:32.116+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('mo2louqg6twm', 21, 16, '2026-12-29 05:36:32.154+00', 1, 'card_flipped', 1, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a30'),
	('mo2louqg6twm', 22, 16, '2026-12-29 05:36:32.154+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('mo2louqg6twm', 23, 17, '2026-12-29 05:36:32.191+00', 1, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('mo2louqg6twm', 24, 17, '2026-12-29 05:36:32.191+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('mo2louqg6twm', 25, 18, '2026-12-29 05:36:32.24+00', 1, 'card_flipped', 1, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0630'),
	('mo2louqg6twm', 26, 18, '2026-12-29 05:36:32.24+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('mo2louqg6twm', 27, 19, '2026-12-29 05:36:32.271+00', 1, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('mo2louqg6twm', 28, 19, '2026-12-29 05:36:32.271+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{23,27}', NULL, NULL, NULL, NULL, '\x001817fc1bfc'),
	('mo2louqg6twm', 29, 19, '2026-12-29 05:36:32.271+00', 2, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x200002fc'),
	('mo2louqg6twm', 30, 19, '2026-12-29 05:36:32.271+00', 2, 'card_dealt', 2, '13', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2d28'),
	('mo2louqg6twm', 31, 19, '2026-12-29 05:36:32.271+00', 2, 'card_dealt', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c28'),
	('mo2louqg6twm', 32, 19, '2026-12-29 05:36:32.271+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('mo2louqg6twm', 33, 20, '2026-12-29 05:36:32.305+00', 2, 'card_flipped', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c30'),
	('mo2louqg6twm', 34, 20, '2026-12-29 05:36:32.305+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('mo2louqg6twm', 35, 21, '2026-12-29 05:36:32.342+00', 2, 'card_flipped', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c30'),
	('mo2louqg6twm', 36, 21, '2026-12-29 05:36:32.342+00', 2, 'seat_busted', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c48'),
	('mo2louqg6twm', 37, 21, '2026-12-29 05:36:32.342+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('mo2louqg6twm', 38, 22, '2026-12-29 05:36:32.37+00', 2, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('mo2louqg6twm', 39, 22, '2026-12-29 05:36:32.37+00', 2, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{0,25}', NULL, NULL, NULL, NULL, '\x001800fc19fc'),
	('mo2louqg6twm', 40, 22, '2026-12-29 05:36:32.37+00', 2, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{2}', NULL, NULL, NULL, '\x002001fc'),
	('54uybsbpryha', 1, 1, '2026-12-29 05:36:32.712+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000001fc'),
	('54uybsbpryha', 2, 1, '2026-12-29 05:36:32.712+00', 1, 'card_dealt', 1, '-2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1028'),
	('54uybsbpryha', 3, 1, '2026-12-29 05:36:32.712+00', 1, 'card_held', 1, '-2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1058'),
	('54uybsbpryha', 4, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('54uybsbpryha', 5, 1, '2026-12-29 05:36:32.712+00', 1, 'card_aimed', 1, '-2', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x106800fc'),
	('54uybsbpryha', 6, 1, '2026-12-29 05:36:32.712+00', 1, 'card_received', 1, '-2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1078'),
	('54uybsbpryha', 7, 1, '2026-12-29 05:36:32.712+00', 1, 'card_dealt', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2728'),
	('54uybsbpryha', 8, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('54uybsbpryha', 9, 1, '2026-12-29 05:36:32.712+00', 1, 'card_flipped', 1, '13', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0d30'),
	('54uybsbpryha', 10, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('54uybsbpryha', 11, 1, '2026-12-29 05:36:32.712+00', 1, 'card_flipped', 2, '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2930'),
	('54uybsbpryha', 12, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('54uybsbpryha', 13, 1, '2026-12-29 05:36:32.712+00', 1, 'card_flipped', 1, '-4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1130'),
	('54uybsbpryha', 14, 1, '2026-12-29 05:36:32.712+00', 1, 'card_held', 1, '-4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1158'),
	('54uybsbpryha', 15, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('54uybsbpryha', 16, 1, '2026-12-29 05:36:32.712+00', 1, 'card_aimed', 1, '-4', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x116800fc'),
	('54uybsbpryha', 17, 1, '2026-12-29 05:36:32.712+00', 1, 'card_received', 1, '-4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1178'),
	('54uybsbpryha', 18, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('54uybsbpryha', 19, 1, '2026-12-29 05:36:32.712+00', 1, 'card_flipped', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2b30'),
	('54uybsbpryha', 20, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('54uybsbpryha', 21, 1, '2026-12-29 05:36:32.712+00', 1, 'card_flipped', 1, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a30'),
	('54uybsbpryha', 22, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('54uybsbpryha', 23, 1, '2026-12-29 05:36:32.712+00', 1, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('54uybsbpryha', 24, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('54uybsbpryha', 25, 1, '2026-12-29 05:36:32.712+00', 1, 'card_flipped', 1, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0630'),
	('54uybsbpryha', 26, 1, '2026-12-29 05:36:32.712+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('54uybsbpryha', 27, 1, '2026-12-29 05:36:32.712+00', 1, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('54uybsbpryha', 28, 1, '2026-12-29 05:36:32.712+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{23,27}', NULL, NULL, NULL, NULL, '\x001817fc1bfc'),
	('54uybsbpryha', 29, 1, '2026-12-29 05:36:32.712+00', 2, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x200002fc'),
	('54uybsbpryha', 30, 1, '2026-12-29 05:36:32.712+00', 2, 'card_dealt', 2, '13', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2d28'),
	('54uybsbpryha', 31, 1, '2026-12-29 05:36:32.712+00', 2, 'card_dealt', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c28'),
	('54uybsbpryha', 32, 1, '2026-12-29 05:36:32.712+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('54uybsbpryha', 33, 1, '2026-12-29 05:36:32.712+00', 2, 'card_flipped', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c30'),
	('54uybsbpryha', 34, 1, '2026-12-29 05:36:32.712+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('54uybsbpryha', 35, 1, '2026-12-29 05:36:32.712+00', 2, 'card_flipped', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c30'),
	('54uybsbpryha', 36, 1, '2026-12-29 05:36:32.712+00', 2, 'seat_busted', 1, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0c48'),
	('54uybsbpryha', 37, 1, '2026-12-29 05:36:32.712+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('54uybsbpryha', 38, 2, '2026-12-29 05:36:32.908+00', 2, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('54uybsbpryha', 39, 2, '2026-12-29 05:36:32.908+00', 2, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{0,25}', NULL, NULL, NULL, NULL, '\x001800fc19fc'),
	('54uybsbpryha', 40, 2, '2026-12-29 05:36:32.908+00', 2, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{2}', NULL, NULL, NULL, '\x002001fc'),
	('bm33nrjmpt22', 1, 3, '2026-12-29 05:36:33.091+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000001fc'),
	('bm33nrjmpt22', 2, 3, '2026-12-29 05:36:33.091+00', 1, 'card_dealt', 1, '8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0828'),
	('bm33nrjmpt22', 3, 3, '2026-12-29 05:36:33.091+00', 1, 'card_dealt', 2, '1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2128'),
	('bm33nrjmpt22', 4, 3, '2026-12-29 05:36:33.091+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('bm33nrjmpt22', 5, 4, '2026-12-29 05:36:33.169+00', 1, 'card_flipped', 1, '3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0330'),
	('bm33nrjmpt22', 6, 4, '2026-12-29 05:36:33.169+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('bm33nrjmpt22', 7, 5, '2026-12-29 05:36:33.209+00', 1, 'card_flipped', 2, '4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2430'),
	('bm33nrjmpt22', 8, 5, '2026-12-29 05:36:33.209+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('bm33nrjmpt22', 9, 6, '2026-12-29 05:36:33.252+00', 1, 'card_flipped', 1, '5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0530'),
	('bm33nrjmpt22', 10, 6, '2026-12-29 05:36:33.252+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('bm33nrjmpt22', 11, 7, '2026-12-29 05:36:33.302+00', 1, 'card_flipped', 2, '12', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2c30'),
	('bm33nrjmpt22', 12, 7, '2026-12-29 05:36:33.302+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('bm33nrjmpt22', 13, 8, '2026-12-29 05:36:33.355+00', 1, 'card_flipped', 1, '+4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0e30'),
	('bm33nrjmpt22', 14, 8, '2026-12-29 05:36:33.355+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008');
INSERT INTO flipdeck.live_events VALUES
	('bm33nrjmpt22', 15, 9, '2026-12-29 05:36:33.405+00', 1, 'card_flipped', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2b30'),
	('bm33nrjmpt22', 16, 9, '2026-12-29 05:36:33.405+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('bm33nrjmpt22', 17, 10, '2026-12-29 05:36:33.456+00', 1, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0040'),
	('bm33nrjmpt22', 18, 10, '2026-12-29 05:36:33.456+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('bm33nrjmpt22', 19, 11, '2026-12-29 05:36:33.505+00', 1, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('bm33nrjmpt22', 20, 11, '2026-12-29 05:36:33.505+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{20,28}', NULL, NULL, NULL, NULL, '\x001814fc1cfc'),
	('bm33nrjmpt22', 21, 11, '2026-12-29 05:36:33.505+00', 2, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x200002fc'),
	('bm33nrjmpt22', 22, 11, '2026-12-29 05:36:33.505+00', 2, 'card_dealt', 2, '2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2228'),
	('bm33nrjmpt22', 23, 11, '2026-12-29 05:36:33.505+00', 2, 'card_dealt', 1, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0a28'),
	('bm33nrjmpt22', 24, 11, '2026-12-29 05:36:33.505+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('bm33nrjmpt22', 25, 12, '2026-12-29 05:36:33.559+00', 2, 'card_flipped', 2, '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2930'),
	('bm33nrjmpt22', 26, 12, '2026-12-29 05:36:33.559+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008'),
	('bm33nrjmpt22', 27, 13, '2026-12-29 05:36:33.609+00', 2, 'card_flipped', 1, 'freeze', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1330'),
	('bm33nrjmpt22', 28, 13, '2026-12-29 05:36:33.609+00', 2, 'card_held', 1, 'freeze', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1358'),
	('bm33nrjmpt22', 29, 13, '2026-12-29 05:36:33.609+00', 2, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('bm33nrjmpt22', 30, 14, '2026-12-29 05:36:33.648+00', 2, 'card_aimed', 1, 'freeze', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x136800fc'),
	('bm33nrjmpt22', 31, 14, '2026-12-29 05:36:33.648+00', 2, 'seat_frozen', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x00a8'),
	('bm33nrjmpt22', 32, 14, '2026-12-29 05:36:33.648+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('bm33nrjmpt22', 33, 15, '2026-12-29 05:36:33.699+00', 2, 'card_flipped', 2, '5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2530'),
	('bm33nrjmpt22', 34, 15, '2026-12-29 05:36:33.699+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('bm33nrjmpt22', 35, 16, '2026-12-29 05:36:33.747+00', 2, 'card_flipped', 2, '3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2330'),
	('bm33nrjmpt22', 36, 16, '2026-12-29 05:36:33.747+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('bm33nrjmpt22', 37, 17, '2026-12-29 05:36:33.794+00', 2, 'card_flipped', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2b30'),
	('bm33nrjmpt22', 38, 17, '2026-12-29 05:36:33.794+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x2008'),
	('bm33nrjmpt22', 39, 18, '2026-12-29 05:36:33.842+00', 2, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x2040'),
	('bm33nrjmpt22', 40, 18, '2026-12-29 05:36:33.842+00', 2, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{10,30}', NULL, NULL, NULL, NULL, '\x00180afc1efc'),
	('bm33nrjmpt22', 41, 18, '2026-12-29 05:36:33.842+00', 2, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{2}', NULL, NULL, NULL, '\x002001fc'),
	('d5dhxknti33o', 1, 1, '2026-12-29 05:36:34.258+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000001fc'),
	('d5dhxknti33o', 2, 1, '2026-12-29 05:36:34.258+00', 1, 'card_dealt', 1, 'freeze', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1328'),
	('d5dhxknti33o', 3, 1, '2026-12-29 05:36:34.258+00', 1, 'card_held', 1, 'freeze', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x1358'),
	('d5dhxknti33o', 4, 1, '2026-12-29 05:36:34.258+00', 1, 'choice_asked', 1, NULL, NULL, 'target', NULL, NULL, NULL, NULL, NULL, NULL, '\x0108'),
	('gr4k76vhdvlo', 1, 1, '2026-12-29 05:37:20.888+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x000001fc'),
	('gr4k76vhdvlo', 2, 1, '2026-12-29 05:37:20.888+00', 1, 'card_dealt', 1, '9', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x0928'),
	('gr4k76vhdvlo', 3, 1, '2026-12-29 05:37:20.888+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, '\x0008');
INSERT INTO flipdeck.live_progress VALUES
	('pywoumbj5szn', 4, 0, '2026-12-29 05:36:04.024+00', '[]', '\x32b30112b0010a630a05666c69703710041a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c64636172642801310000000000004e40390000000000000000419a9999999999e93f10011a406238363262333939373066356537623037666230383439646665386237376337363038343532333561666533656565376336346564393130356336366633323850addbb082ac34320c08011a080a06416273656e74321208021a0e1a0c693370686833626a346a70363204080278013203a00101080410b8dbb182ac343801', NULL, NULL, NULL, '\x080410b8dbb182ac343801'),
	('tfdyekcvmo4u', 19, 52, '2026-12-29 05:36:27.788+00', '[[11, 0], [27, 0], [47, 0]]', '\x327612740a600a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023730220974616374696369616e220767616d626c6572220877696c6463617264310000000000000840390000000000005e4041000000000000000010011a05706c61696e20015085dcb182ac34321208011a0e1a0c6e62776d6770346662356a33321208021a0e1a0c376178696b7864617232726332023001320408013801320d0802420974616374696369616e3211080182010c7468726573686f6c643a32303204080148013204080248010813108c95b382ac343801428401000001fc0b282a280008004020082a302a4800180bfc00fc200002fc26280728200830300008093020082630264800080b300008004000181bfc00fc000003fc142814580108146800fc148003fc0b38143814600f3800880108146800fc148003fc0c380a38083800882c28000800402008273020082c302c4800182ffc00fc002000fc', NULL, NULL, '{"game":"flip7","rules":{"freeze":"bank","target":70},"seat":0,"round":3,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":85,"points":47,"status":"stayed","numbers":["11","12","10","8"],"modifiers":["+6"],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":0,"points":0,"status":"busted","numbers":["12","7","12"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":75,"over":true,"winners":[1],"card":"","cards_left":{"0":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":4,"7":5,"8":7,"9":8,"10":7,"11":8,"12":9,"+2":1,"+4":1,"+10":1,"x2":1,"freeze":3,"flip-three":1,"second-chance":3},"cards_seen":{"6":2,"7":2,"8":1,"9":1,"10":3,"11":3,"12":3,"+6":1,"+8":1,"flip-three":2},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}', '\x0813108c95b382ac343801428401'),
	('s7flf7ak5asq', 54, 150, '2026-12-29 05:36:31.129+00', '[[0, 21], [23, 24], [23, 23], [23, 28], [26, 24], [29, 23], [30, 30], [16, 30]]', '\x32c00112bd010a6e0a05666c69703710021a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000002e404100000000000000005a0b0a066c656167756512016110011a403961336564656132343964616562356162343334656237383832616432343837636436386265633639346132326362356237336562386139613932353565613350d896b382ac345801321208011a0e1a0c6e62776d6770346662356a33321208021a0e1a0c706436617765767a686278753202300132038801013211080192010c367778326a6b706c3467786308361099afb382ac34380142e802000001fc142814580108146800fc148003fc033805381438146000880108146800fc148003fc063806380648009025282008243020082c3020082040001800fc15fc200002fc29280c282008213000080b3020082630000800402008283020082040001817fc18fc000003fc05282b280008083020082c3000080a302008204000080040001817fc17fc200004fc2c280b282008273000080c30200829300008004020082040001817fc1cfc000005fc0828312800080b30200824300008073020082a30000800402008204000181afc18fc200006fc2c28102820082b3000080e30200820400008073000080a300008004000181dfc17fc000007fc0328272800080a3020083530000805302008273027a000080c302008283000080040200832302008204000181efc1efc200008fc35280528200827300008023020082030000809302008333033582108336800fc00a820082b3020082c3020082040001810fc1efc002001fc', NULL, NULL, '{"game":"flip7","rules":{"freeze":"bank","target":200},"seat":0,"round":8,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":170,"points":16,"status":"frozen","numbers":["5","2","9"],"modifiers":["freeze"],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":203,"points":30,"status":"stayed","numbers":["7","0","11","12"],"modifiers":["second-chance"],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":39,"over":true,"winners":[2],"card":"","cards_left":{"2":1,"3":1,"4":2,"6":3,"7":1,"8":4,"9":6,"10":6,"11":5,"12":4,"+2":1,"+6":1,"freeze":2,"flip-three":1,"second-chance":1},"cards_seen":{"0":1,"1":1,"2":1,"3":2,"4":2,"5":5,"6":3,"7":6,"8":4,"9":3,"10":4,"11":6,"12":8,"+4":1,"+8":1,"+10":1,"x2":1,"freeze":1,"flip-three":2,"second-chance":2},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}', '\x08361099afb382ac34380142e802'),
	('6wx2jkpl4gxc', 3, 4, '2026-12-29 05:36:31.239+00', '[]', '\x32c00112bd010a6e0a05666c69703710021a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000004e404100000000000000005a0b0a066c656167756512016110011a403964313961353662666564626537376637363231353637343337636538636439663335333937666437653061373138343666393136323466666537343731376250e6aeb382ac345802321208011a0e1a0c6e62776d6770346662356a33321208025a0e1a0c706436617765767a68627875321208021a0e1a0c706436617765767a68627875320230013203a0010108031087b0b382ac343801420a000001fc062830280008', NULL, NULL, '{"game":"flip7","rules":{"freeze":"bank","target":200},"seat":0,"round":1,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":0,"points":6,"status":"active","numbers":["6"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":0,"points":8,"status":"active","numbers":[],"modifiers":["+8"],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":92,"over":false,"winners":[],"card":"","cards_left":{"0":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":5,"7":7,"8":8,"9":9,"10":10,"11":11,"12":12,"+2":1,"+4":1,"+6":1,"+10":1,"x2":1,"freeze":3,"flip-three":3,"second-chance":3},"cards_seen":{"6":1,"+8":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}', '\x08031087b0b382ac343801420a'),
	('mo2louqg6twm', 22, 40, '2026-12-29 05:36:32.37+00', '[[23, 27], [0, 25]]', '\x32b20112af010a620a05666c69703710051a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023530220974616374696369616e220767616d626c6572220877696c64636172642801310000000000004e4039000000000000000041000000000000000010011a403930363866303235376564383230633365326135636261373837313762616534383433396565343666383333363230616662616136343830636236333938393150a0b1b382ac34321208011a0e1a0c6e62776d6770346662356a33320b08021a070a055479706564321208031a0e1a0c706436617765767a68627875321208041a0e1a0c693370686833626a346a7036320408026001321108059a010c7468726573686f6c643a3230320408056001327c727a0a760a0976656e6765616e636510051a0f0a0662727574616c120566616c73651a0c0a0674617267657412023530220974616374696369616e220767616d626c6572220877696c64636172642801310000000000004e40390000000000000000410000000000000000480150015a090a04726f6f6d1201371001320408012001320408016803320408026804327c727a0a760a0976656e6765616e636510021a0f0a0662727574616c120566616c73651a0c0a0674617267657412023530220974616374696369616e220767616d626c6572220877696c64636172642801310000000000004e40390000000000000000410000000000000000480150015a090a04726f6f6d120137100132023001081610f2b8b382ac3438014262000001fc102810580108106800fc1078272800080d30200829300008113011580108116800fc117820082b3000080a30200820400008063000080040001817fc1bfc200002fc2d280c2820082c3000080c300c4820082040001800fc19fc002001fc', NULL, NULL, '{"game":"vengeance","rules":{"brutal":false,"target":50},"seat":0,"round":2,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":23,"points":0,"status":"busted","numbers":["12","12"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":52,"points":25,"status":"stayed","numbers":["13","12"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":96,"over":true,"winners":[2],"card":"","cards_left":{"zero":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":5,"7":5,"8":8,"9":8,"10":9,"11":10,"12":9,"13":10,"unlucky7":1,"lucky13":1,"-6":1,"-8":1,"-10":1,"/2":1,"just-one-more":2,"swap":2,"steal":2,"discard":2,"flip-four":2},"cards_seen":{"6":1,"7":1,"9":1,"10":1,"11":1,"12":3,"13":2,"-2":1,"-4":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}', '\x081610f2b8b382ac3438014262'),
	('54uybsbpryha', 2, 40, '2026-12-29 05:36:32.908+00', '[[23, 27], [0, 25]]', '\x329002128d020a5f0a0976656e6765616e636510021a0f0a0662727574616c120566616c73651a0c0a0674617267657412023530220974616374696369616e220974616374696369616e2801310000000000004e40390000000000005e4041000000000000000010011a40323233373232653063366631356366393765633133356566306239623961326133343635386231643337303232633630323337393464666361373933336130354207707269766174654a56000001fc102810580108106800fc1078272800080d30200829300008113011580108116800fc117820082b3000080a30200820400008063000080040001817fc1bfc200002fc2d280c2820082c3000080c300c48200850c8bbb382ac34321208021a0e1a0c706436617765767a68627875320d08012a0974616374696369616e320230010802108cbdb382ac3438014262000001fc102810580108106800fc1078272800080d30200829300008113011580108116800fc117820082b3000080a30200820400008063000080040001817fc1bfc200002fc2d280c2820082c3000080c300c4820082040001800fc19fc002001fc', NULL, NULL, '{"game":"vengeance","rules":{"brutal":false,"target":50},"seat":0,"round":2,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":23,"points":0,"status":"busted","numbers":["12","12"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":52,"points":25,"status":"stayed","numbers":["13","12"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":96,"over":true,"winners":[2],"card":"","cards_left":{"zero":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":5,"7":5,"8":8,"9":8,"10":9,"11":10,"12":9,"13":10,"unlucky7":1,"lucky13":1,"-6":1,"-8":1,"-10":1,"/2":1,"just-one-more":2,"swap":2,"steal":2,"discard":2,"flip-four":2},"cards_seen":{"6":1,"7":1,"9":1,"10":1,"11":1,"12":3,"13":2,"-2":1,"-4":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}', '\x0802108cbdb382ac3438014262'),
	('bm33nrjmpt22', 18, 41, '2026-12-29 05:36:33.842+00', '[[20, 28], [10, 30]]', '\x32b20112af010a620a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023530220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e40410000000000000000600110011a40376331333036356334373363623736336664623533633130333333313633363132316666386164376437353538363434386363313133373836306639613935665080beb382ac34321208011a0e1a0c693370686833626a346a7036321208021a0e1a0c376178696b78646172327263320230013203880101081210b2c4b382ac3438014262000001fc0828212800080330200824300008053020082c3000080e3020082b300008004020082040001814fc1cfc200002fc22280a28200829300008133013580108136800fc00a8200825302008233020082b302008204000180afc1efc002001fc', NULL, NULL, '{"game":"flip7","rules":{"freeze":"bank","target":50},"seat":0,"round":2,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":30,"points":10,"status":"frozen","numbers":["10"],"modifiers":["freeze"],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":58,"points":30,"status":"stayed","numbers":["2","9","5","3","11"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":79,"over":true,"winners":[2],"card":"","cards_left":{"0":1,"2":1,"3":1,"4":3,"5":3,"6":6,"7":7,"8":7,"9":8,"10":9,"11":9,"12":11,"+2":1,"+6":1,"+8":1,"+10":1,"x2":1,"freeze":2,"flip-three":3,"second-chance":3},"cards_seen":{"1":1,"2":1,"3":2,"4":1,"5":2,"8":1,"9":1,"10":1,"11":2,"12":1,"+4":1,"freeze":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}', '\x081210b2c4b382ac3438014262'),
	('d5dhxknti33o', 1, 4, '2026-12-29 05:36:34.258+00', '[]', NULL, 1, '2027-01-12 05:36:34.258+00', '{"game":"flip7","rules":{"freeze":"bank","target":50},"seat":0,"round":1,"turn":1,"decision":"target","legal":[],"seats":[{"seat":1,"total":0,"points":0,"status":"active","numbers":[],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":0,"points":0,"status":"active","numbers":[],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":93,"over":false,"winners":[],"card":"freeze","cards_left":{"0":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":6,"7":7,"8":8,"9":9,"10":10,"11":11,"12":12,"+2":1,"+4":1,"+6":1,"+8":1,"+10":1,"x2":1,"freeze":2,"flip-three":3,"second-chance":3},"cards_seen":{"freeze":1},"held":[{"card":"freeze","seat":1,"target":0,"forcing":false,"flips_left":0,"waiting":[]}],"stacks":[],"finished_stacks":0,"resumes_after":1,"undealt":[2],"idle_turns":0}', '\x080110d2c7b382ac3418d2d797c3b0343801420a'),
	('gr4k76vhdvlo', 1, 3, '2026-12-29 05:37:20.888+00', '[]', NULL, 1, '2027-01-12 05:37:20.888+00', '{"game":"flip7","rules":{"freeze":"bank","target":200},"seat":0,"round":1,"turn":1,"decision":"hit_or_stay","legal":[],"seats":[{"seat":1,"total":0,"points":9,"status":"active","numbers":["9"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":93,"over":false,"winners":[],"card":"","cards_left":{"0":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":6,"7":7,"8":8,"9":8,"10":10,"11":11,"12":12,"+2":1,"+4":1,"+6":1,"+8":1,"+10":1,"x2":1,"freeze":3,"flip-three":3,"second-chance":3},"cards_seen":{"9":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}', '\x080110f8b3b682ac3418f8c39ac3b03438014208');
INSERT INTO flipdeck.live_seats VALUES
	('pywoumbj5szn', 1, 'Absent', true, NULL, NULL, NULL, NULL),
	('pywoumbj5szn', 2, '', true, NULL, NULL, NULL, 'i3phh3bj4jp6'),
	('tfdyekcvmo4u', 1, '', true, NULL, 85, true, 'nbwmgp4fb5j3'),
	('tfdyekcvmo4u', 2, '', true, NULL, 0, false, '7axikxdar2rc'),
	('s7flf7ak5asq', 1, '', true, NULL, 170, false, 'nbwmgp4fb5j3'),
	('s7flf7ak5asq', 2, '', true, NULL, 203, true, 'pd6awevzhbxu'),
	('6wx2jkpl4gxc', 1, '', true, NULL, NULL, NULL, 'nbwmgp4fb5j3'),
	('6wx2jkpl4gxc', 2, '', true, NULL, NULL, NULL, 'pd6awevzhbxu'),
	('mo2louqg6twm', 1, '', true, NULL, 23, false, 'pd6awevzhbxu'),
	('mo2louqg6twm', 2, '', true, NULL, 52, true, 'i3phh3bj4jp6'),
	('54uybsbpryha', 2, '', true, NULL, 52, true, 'pd6awevzhbxu'),
	('54uybsbpryha', 1, 'tactician', false, 'tactician', 23, false, NULL),
	('bm33nrjmpt22', 1, '', true, NULL, 30, false, 'i3phh3bj4jp6'),
	('bm33nrjmpt22', 2, '', true, NULL, 58, true, '7axikxdar2rc'),
	('d5dhxknti33o', 1, 'Zoë: 100%, sure', true, NULL, NULL, NULL, NULL),
	('d5dhxknti33o', 2, 'tactician', false, 'tactician', NULL, NULL, NULL),
	('gr4k76vhdvlo', 1, '', true, NULL, NULL, NULL, 'nbwmgp4fb5j3');
INSERT INTO flipdeck.live_tables VALUES
	('pywoumbj5szn', 1, 'flip7', '{"freeze": "bank", "target": "200"}', 4, 'abandoned', false, true, '5cb306b4866d9408876c340869ae155ed2608cf8bda4a6255120c503eac89bcd', '2026-12-29 05:35:47.629+00', '2026-12-29 05:36:04.024+00', '\x0a0c7079776f756d626a35737a6e12630a05666c69703710041a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c64636172642801310000000000004e40390000000000000000419a9999999999e93f1804220c08011206416273656e742001221208022001320c693370686833626a346a703628023284010a40356362333036623438363664393430383837366333343038363961653135356564323630386366386264613461363235353132306335303365616338396263641240623836326233393937306635653762303766623038343964666538623737633736303834353233356166653365656537633634656439313035633636663332384a0c08b38dcdd90610c08ef7ab02', NULL),
	('tfdyekcvmo4u', 5, 'flip7', '{"freeze": "bank", "target": "70"}', 2, 'finished', true, false, 'a116c9ed46d6207734a43317d30fd88f52ac8634c37d904bbf4e41d865f90475', '2026-12-29 05:36:04.101+00', '2026-12-29 05:36:27.788+00', '\x0a0c74666479656b63766d6f347512600a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023730220974616374696369616e220767616d626c6572220877696c6463617264310000000000000840390000000000005e404100000000000000001803221208012001320c6e62776d6770346662356a33221208022001320c376178696b786461723272632801324b0a40613131366339656434366436323037373334613433333137643330666438386635326163383633346333376439303462626634653431643836356639303437351205706c61696e18014201014a0b08c48dcdd90610c0c69430525654686520686f73742063686f73652074686973207461626c65277320736565642c20616e6420736f206d6179206b6e6f7720657665727920636172642e20497420636f756e747320696e206e6f20726573756c74732e', NULL),
	('s7flf7ak5asq', 24, 'flip7', '{"freeze": "bank", "target": "200"}', 2, 'finished', true, true, 'bb45a5a958f1075ed8901771440c3d92780a6c858aac5cf4a994770901325ad4', '2026-12-29 05:36:27.992+00', '2026-12-29 05:36:30.966+00', '\x0a0c7337666c6637616b35617371126e0a05666c69703710021a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000002e404100000000000000005a0b0a066c65616775651201611803221208012001320c6e62776d6770346662356a33221208022001320c706436617765767a686278753284010a40626234356135613935386631303735656438393031373731343430633364393237383061366338353861616335636634613939343737303930313332356164341240396133656465613234396461656235616234333465623738383261643234383763643638626563363934613232636235623733656238613961393235356561334201024a0c08db8dcdd9061080f082d903580160016a0c367778326a6b706c34677863', NULL),
	('6wx2jkpl4gxc', 77, 'flip7', '{"freeze": "bank", "target": "200"}', 2, 'abandoned', true, true, 'd69a3f1930f564a9ab30bf00cf5d572badf577143d739692a66c23f15e4e603c', '2026-12-29 05:36:31.078+00', '2026-12-29 05:36:31.239+00', '\x0a0c367778326a6b706c34677863126e0a05666c69703710021a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000004e404100000000000000005a0b0a066c65616775651201611804221208012001320c6e62776d6770346662356a33221208022001320c706436617765767a6862787528013284010a40643639613366313933306635363461396162333062663030636635643537326261646635373731343364373339363932613636633233663135653465363033631240396431396135366266656462653737663736323135363734333763653863643966333533393766643765306137313834366639313632346666653734373137624a0b08df8dcdd9061080df9825', NULL),
	('mo2louqg6twm', 81, 'vengeance', '{"brutal": "false", "target": "50"}', 2, 'finished', false, true, '0cdfde8447dcf6ebcfbf583afe7b947aed5788cacf9a173b794fe0d9e47e0d88', '2026-12-29 05:36:31.392+00', '2026-12-29 05:36:32.37+00', '\x0a0c6d6f326c6f7571673674776d12760a0976656e6765616e636510021a0f0a0662727574616c120566616c73651a0c0a0674617267657412023530220974616374696369616e220767616d626c6572220877696c64636172642801310000000000004e40390000000000000000410000000000000000480150015a090a04726f6f6d1201371803221208012001320c706436617765767a68627875221208022001320c693370686833626a346a703628013284010a40306364666465383434376463663665626366626635383361666537623934376165643537383863616366396131373362373934666530643965343765306438381240393036386630323537656438323063336532613563626137383731376261653438343339656534366638333336323061666261613634383063623633393839314201024a0c08df8dcdd9061080e4f5ba01', NULL),
	('54uybsbpryha', 103, 'vengeance', '{"brutal": "false", "target": "50"}', 2, 'finished', false, false, 'b396a5dd29564f3d5dd0379f5fd27696c9ea3ea4f6c41580ed74cbebfafc90fc', '2026-12-29 05:36:32.712+00', '2026-12-29 05:36:32.908+00', '\x0a0c353475796273627072796861125f0a0976656e6765616e636510021a0f0a0662727574616c120566616c73651a0c0a0674617267657412023530220974616374696369616e220974616374696369616e2801310000000000004e40390000000000005e40410000000000000000180322180801120974616374696369616e1a0974616374696369616e221208022001320c706436617765767a686278752802328f010a406233393661356464323935363466336435646430333739663566643237363936633965613365613466366334313538306564373463626562666166633930666312403232333732326530633666313563663937656331333565663062396239613261333436353862316433373032326336303233373934646663613739333361303522077072697661746528254201024a0c08e08dcdd906108084c1d302525d54686973207461626c65206272616e63686573206f6666206120707269766174652067616d652c2077686f736520706c617965727320736177206974732063617264732e20497420636f756e747320696e206e6f20726573756c74732e', NULL),
	('bm33nrjmpt22', 105, 'flip7', '{"freeze": "bank", "target": "50"}', 2, 'finished', true, true, '32c61e1f9e34196de201ec51fcc19a09291896bdd7761869aac6457ad244ffe1', '2026-12-29 05:36:33.024+00', '2026-12-29 05:36:33.842+00', '\x0a0c626d33336e726a6d7074323212620a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023530220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e4041000000000000000060011803221208012001320c693370686833626a346a7036221208022001320c376178696b7864617232726328013284010a40333263363165316639653334313936646532303165633531666363313961303932393138393662646437373631383639616163363435376164323434666665311240376331333036356334373363623736336664623533633130333333313633363132316666386164376437353538363434386363313133373836306639613935664201024a0b08e18dcdd9061080ecb80b5801', NULL),
	('d5dhxknti33o', 123, 'flip7', '{"freeze": "bank", "target": "50"}', 2, 'playing', false, true, '43cca2e3ed0feb5e5ff81db90dc96742f3b8b37b81f17647f4b7f017d6050669', '2026-12-29 05:36:34.258+00', NULL, '\x0a0c64356468786b6e746933336f12620a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023530220974616374696369616e220767616d626c6572220877696c64636172642801310000000000753241390000000000005e4041000000000000000018022216080112105a6fc3ab3a20313030252c2073757265200122180802120974616374696369616e1a0974616374696369616e280132420a40343363636132653365643066656235653566663831646239306463393637343266336238623337623831663137363437663462376630313764363035303636394a0b08e28dcdd906108089837b', '\x326f126d0a620a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023530220974616374696369616e220767616d626c6572220877696c64636172642801310000000000753241390000000000005e40410000000000000000100150d2c7b382ac34321608011a120a105a6fc3ab3a20313030252c2073757265320d08022a0974616374696369616e32023001'),
	('gr4k76vhdvlo', 124, 'flip7', '{"freeze": "bank", "target": "200"}', 1, 'playing', true, false, '88de78fcd774db9be8aabc30e4a7dc5b585d0c98c5401bacd81a11891d5efcfd', '2026-12-29 05:37:20.888+00', NULL, '\x0a0c6772346b3736766864766c6f12610a05666c69703710011a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c6463617264310000000000753241390000000000005e40419a9999999999e93f1802221208012001320c6e62776d6770346662356a33280132420a40383864653738666364373734646239626538616162633330653461376463356235383564306339386335343031626163643831613131383931643565666366644a0c08908ecdd90610809cb7a703', '\x326e126c0a610a05666c69703710011a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c6463617264310000000000753241390000000000005e40419a9999999999e93f100150f8b3b682ac34321208011a0e1a0c6e62776d6770346662356a3332023001');
INSERT INTO flipdeck.migrations VALUES
	(1, '2026-12-29 05:39:37.439199+00'),
	(2, '2026-12-29 05:39:37.439199+00'),
	(3, '2026-12-29 05:39:37.439199+00'),
	(4, '2026-12-29 05:39:37.439199+00'),
	(5, '2026-12-29 05:39:37.439199+00'),
	(6, '2026-12-29 05:39:37.439199+00'),
	(7, '2026-12-29 05:39:37.439199+00'),
	(8, '2026-12-29 05:39:37.439199+00'),
	(9, '2026-12-29 05:39:37.439199+00'),
	(10, '2026-12-29 05:39:37.439199+00');
INSERT INTO flipdeck.notable_games VALUES
	('e7s4clbvwcul', 'longest', 3, 1),
	('e7s4clbvwcul', 'best_round', 34, 1),
	('e7s4clbvwcul', 'most_events', 78, 1),
	('e7s4clbvwcul', 'closest', 10, 3),
	('e7s4clbvwcul', 'fewest_events', 46, 2);
INSERT INTO flipdeck.player_results VALUES
	('7axikxdar2rc', 'flip7', 1, 1),
	('i3phh3bj4jp6', 'flip7', 1, 0),
	('i3phh3bj4jp6', 'vengeance', 1, 1),
	('nbwmgp4fb5j3', 'flip7', 1, 0),
	('pd6awevzhbxu', 'flip7', 1, 1),
	('pd6awevzhbxu', 'vengeance', 1, 0);
INSERT INTO flipdeck.player_tables VALUES
	('pywoumbj5szn', 'i3phh3bj4jp6', 1, 'flip7', 'abandoned'),
	('tfdyekcvmo4u', 'nbwmgp4fb5j3', 5, 'flip7', 'finished'),
	('tfdyekcvmo4u', '7axikxdar2rc', 5, 'flip7', 'finished'),
	('s7flf7ak5asq', 'nbwmgp4fb5j3', 24, 'flip7', 'finished'),
	('s7flf7ak5asq', 'pd6awevzhbxu', 24, 'flip7', 'finished'),
	('6wx2jkpl4gxc', 'nbwmgp4fb5j3', 77, 'flip7', 'abandoned'),
	('6wx2jkpl4gxc', 'pd6awevzhbxu', 77, 'flip7', 'abandoned'),
	('mo2louqg6twm', 'pd6awevzhbxu', 81, 'vengeance', 'finished'),
	('mo2louqg6twm', 'i3phh3bj4jp6', 81, 'vengeance', 'finished'),
	('54uybsbpryha', 'pd6awevzhbxu', 103, 'vengeance', 'finished'),
	('bm33nrjmpt22', 'i3phh3bj4jp6', 105, 'flip7', 'finished'),
	('bm33nrjmpt22', '7axikxdar2rc', 105, 'flip7', 'finished'),
	('gr4k76vhdvlo', 'nbwmgp4fb5j3', 124, 'flip7', 'playing');
INSERT INTO flipdeck.positions VALUES
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 0),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 1),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 2),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 3),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 4),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 5),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 6),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 7),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 8),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 9),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 10),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 11),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 12),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 13),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 14),
	('load', 'FLIPDECK_LOAD_TABLES', 0, NULL, NULL, 15),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 0),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 1),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 2),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 3),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 4),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 5),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 6),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 7),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 8),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 9),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 10),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 11),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 12),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 13),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 14),
	('arena', 'FLIPDECK_ARENA', 4, 2426551891, NULL, 15),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 0),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 1),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 2),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 3),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 4),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 5),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 6),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 7),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 8),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 9),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 10),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 11),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 0),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 1),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 2),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 3),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 4),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 5),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 6),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 7),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 8),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 9),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 10),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 11),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 12),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 13),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 14),
	('arena', 'FLIPDECK_RUNS', 10, 2020407438, NULL, 15),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 12),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 13),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 14),
	('profiles', 'KV_FLIPDECK_PROFILES', 9, 6117305, NULL, 15),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 0),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 1),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 2),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 3),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 4),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 5),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 6),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 7),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 8),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 9),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 10),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 11),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 12),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 13),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 14),
	('live', 'FLIPDECK_TABLES', 124, 4166964565, NULL, 15);
INSERT INTO flipdeck.profiles VALUES
	('nbwmgp4fb5j3', 'Ada'),
	('pd6awevzhbxu', 'Bo'),
	('i3phh3bj4jp6', 'Cy'),
	('7axikxdar2rc', NULL),
	('sutuwssdakcf', 'Eve');
INSERT INTO flipdeck.ratings VALUES
	('nbwmgp4fb5j3', 'flip7', -1.8330937337715376, 22.364610506859503, 8.06590141354368, 1, 0),
	('pd6awevzhbxu', 'flip7', 3.437685252509457, 27.635389493140497, 8.06590141354368, 1, 1),
	('i3phh3bj4jp6', 'flip7', -1.8330937337715376, 22.364610506859503, 8.06590141354368, 1, 0),
	('7axikxdar2rc', 'flip7', 3.437685252509457, 27.635389493140497, 8.06590141354368, 1, 1);
INSERT INTO flipdeck.run_totals VALUES
	('e7s4clbvwcul', 4, 4, 237, 10, 728, '2026-12-29 05:36:41.329869+00');
INSERT INTO flipdeck.run_workers VALUES
	('e7s4clbvwcul', 'nvcxo3pzzbpf');
INSERT INTO flipdeck.runs VALUES
	('e7s4clbvwcul', 'vengeance', '{"brutal": "false", "target": "50"}', '{threshold:20,threshold:25}', 4, 1, 'finished', '2026-12-29 05:36:41.220972+00'),
	('3kpsyf4rf3g3', 'flip7', '{"freeze": "bank", "target": "200"}', '{threshold:20,threshold:25,threshold:20,threshold:25}', 20, 70244340437176, 'deleted', '2026-12-29 05:36:45.892+00'),
	('hyqmoihfamvy', 'flip7', '{"freeze": "bank", "target": "200"}', '{threshold:30,threshold:25,threshold:30,threshold:25}', 20, 70244340437176, 'deleted', '2026-12-29 05:36:45.90931+00'),
	('v7fjvofyohkf', 'flip7', '{"freeze": "bank", "target": "200"}', '{broken,threshold:20}', 2, 1, 'failed', '2026-12-29 05:36:37.369255+00');
INSERT INTO flipdeck.seat_wins VALUES
	('e7s4clbvwcul', 1, 2),
	('e7s4clbvwcul', 2, 2);
ALTER TABLE ONLY flipdeck.bot_events
    ADD CONSTRAINT bot_events_pkey PRIMARY KEY (run_id, bot, event);
ALTER TABLE ONLY flipdeck.bot_round_scores
    ADD CONSTRAINT bot_round_scores_pkey PRIMARY KEY (run_id, bot, score);
ALTER TABLE ONLY flipdeck.bot_shared_wins
    ADD CONSTRAINT bot_shared_wins_pkey PRIMARY KEY (run_id, bot, seats, winners);
ALTER TABLE ONLY flipdeck.bot_wins
    ADD CONSTRAINT bot_wins_pkey PRIMARY KEY (run_id, bot);
ALTER TABLE ONLY flipdeck.live_events
    ADD CONSTRAINT live_events_pkey PRIMARY KEY (table_id, number);
ALTER TABLE ONLY flipdeck.live_results
    ADD CONSTRAINT live_results_pkey PRIMARY KEY (name, human, game);
ALTER TABLE ONLY flipdeck.live_seats
    ADD CONSTRAINT live_seats_pkey PRIMARY KEY (table_id, seat);
ALTER TABLE ONLY flipdeck.live_progress
    ADD CONSTRAINT live_states_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY flipdeck.live_tables
    ADD CONSTRAINT live_tables_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY flipdeck.load_events
    ADD CONSTRAINT load_events_pkey PRIMARY KEY (table_id, number);
ALTER TABLE ONLY flipdeck.load_player_tables
    ADD CONSTRAINT load_player_tables_pkey PRIMARY KEY (table_id, player_id);
ALTER TABLE ONLY flipdeck.load_seats
    ADD CONSTRAINT load_seats_pkey PRIMARY KEY (table_id, seat);
ALTER TABLE ONLY flipdeck.load_progress
    ADD CONSTRAINT load_states_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY flipdeck.load_tables
    ADD CONSTRAINT load_tables_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY flipdeck.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY flipdeck.notable_games
    ADD CONSTRAINT notable_games_pkey PRIMARY KEY (run_id, kind);
ALTER TABLE ONLY flipdeck.pending_ratings
    ADD CONSTRAINT pending_ratings_pkey PRIMARY KEY (sequence, seat);
ALTER TABLE ONLY flipdeck.player_results
    ADD CONSTRAINT player_results_pkey PRIMARY KEY (player_id, game);
ALTER TABLE ONLY flipdeck.player_tables
    ADD CONSTRAINT player_tables_pkey PRIMARY KEY (table_id, player_id);
ALTER TABLE ONLY flipdeck.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (projection, stream, shard);
ALTER TABLE ONLY flipdeck.profiles
    ADD CONSTRAINT profiles_pkey PRIMARY KEY (player_id);
ALTER TABLE ONLY flipdeck.ratings
    ADD CONSTRAINT ratings_pkey PRIMARY KEY (player_id, game);
ALTER TABLE ONLY flipdeck.run_totals
    ADD CONSTRAINT run_totals_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY flipdeck.run_workers
    ADD CONSTRAINT run_workers_pkey PRIMARY KEY (run_id, worker);
ALTER TABLE ONLY flipdeck.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY flipdeck.seat_wins
    ADD CONSTRAINT seat_wins_pkey PRIMARY KEY (run_id, seat);
CREATE INDEX live_events_times ON flipdeck.live_events USING brin ("time") WITH (autosummarize='on');
CREATE INDEX live_events_types ON flipdeck.live_events USING btree (type, "time") WHERE (type <> 'choice_asked'::text);
CREATE INDEX live_seats_people ON flipdeck.live_seats USING btree (name) WHERE human;
CREATE INDEX live_tables_listed ON flipdeck.live_tables USING btree (phase, sequence) WHERE listed;
CREATE INDEX live_tables_unfilled ON flipdeck.live_tables USING btree (sequence) WHERE (summary IS NULL);
CREATE INDEX load_events_time_idx ON flipdeck.load_events USING brin ("time") WITH (autosummarize='on');
CREATE INDEX load_events_type_time_idx ON flipdeck.load_events USING btree (type, "time") WHERE (type <> 'choice_asked'::text);
CREATE INDEX load_player_tables_player_id_phase_sequence_idx ON flipdeck.load_player_tables USING btree (player_id, phase, sequence);
CREATE INDEX load_seats_name_idx ON flipdeck.load_seats USING btree (name) WHERE human;
CREATE INDEX load_tables_phase_sequence_idx ON flipdeck.load_tables USING btree (phase, sequence) WHERE listed;
CREATE INDEX player_tables_latest ON flipdeck.player_tables USING btree (player_id, phase, sequence);
CREATE INDEX profiles_names ON flipdeck.profiles USING btree (name);
CREATE INDEX ratings_ranked ON flipdeck.ratings USING btree (game, rating, player_id);
