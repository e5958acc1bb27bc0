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
CREATE TABLE flipdeck.board_ratings (
    player_id text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL,
    board text NOT NULL COLLATE pg_catalog."C",
    rating double precision NOT NULL,
    mu double precision NOT NULL,
    sigma double precision NOT NULL,
    rated_games integer NOT NULL,
    rated_wins integer NOT NULL
);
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
CREATE TABLE flipdeck.feed_index (
    key text NOT NULL COLLATE pg_catalog."C",
    first_sequence bigint NOT NULL,
    last_sequence bigint NOT NULL,
    table_id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE flipdeck.listed_people (
    table_id text NOT NULL COLLATE pg_catalog."C",
    person text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    game text NOT NULL,
    phase text NOT NULL
);
CREATE TABLE flipdeck.live_arrivals (
    table_id text NOT NULL COLLATE pg_catalog."C",
    seat integer NOT NULL,
    version integer NOT NULL,
    first_event integer NOT NULL,
    first_round integer NOT NULL,
    name text NOT NULL,
    human boolean NOT NULL,
    player_id text COLLATE pg_catalog."C"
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
    fields jsonb
);
CREATE TABLE flipdeck.profiles (
    player_id text NOT NULL COLLATE pg_catalog."C",
    name text,
    merged_into text COLLATE pg_catalog."C",
    hidden boolean DEFAULT false NOT NULL,
    folded_name text COLLATE pg_catalog."C"
);
ALTER TABLE ONLY flipdeck.profiles ALTER COLUMN name SET STATISTICS 0;
ALTER TABLE ONLY flipdeck.profiles ALTER COLUMN folded_name SET STATISTICS 0;
CREATE VIEW flipdeck.live_occupants WITH (security_invoker='true') AS
 SELECT arrivals.table_id,
    arrivals.seat,
    arrivals.version,
    arrivals.first_event,
    arrivals.first_round,
    COALESCE(accounts.name, profiles.name, NULLIF(arrivals.name, ''::text), 'Former player'::text) AS name,
    arrivals.human,
    COALESCE(profiles.merged_into, arrivals.player_id) AS player_id
   FROM ((flipdeck.live_arrivals arrivals
     LEFT JOIN flipdeck.profiles ON ((profiles.player_id = arrivals.player_id)))
     LEFT JOIN flipdeck.profiles accounts ON ((accounts.player_id = profiles.merged_into)));
CREATE TABLE flipdeck.live_progress (
    table_id text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    events integer NOT NULL,
    update_time timestamp with time zone NOT NULL,
    score_sheet jsonb NOT NULL,
    state bytea,
    turn integer,
    deadline timestamp with time zone,
    view json
)
WITH (fillfactor='70', toast_tuple_target='8160');
CREATE TABLE flipdeck.live_results (
    name text NOT NULL,
    human boolean NOT NULL,
    game text NOT NULL,
    games bigint NOT NULL,
    seats bigint NOT NULL,
    wins bigint NOT NULL,
    folded_name text NOT NULL COLLATE pg_catalog."C"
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
CREATE VIEW flipdeck.live_states AS
 SELECT live_progress.table_id,
    live_progress.version,
    live_progress.events,
    live_progress.update_time,
    live_progress.score_sheet,
    live_progress.state,
    live_progress.turn,
    live_progress.deadline,
    (live_progress.view)::jsonb AS view
   FROM flipdeck.live_progress;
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
    labels jsonb NOT NULL,
    rated boolean NOT NULL,
    board text NOT NULL,
    forfeited boolean NOT NULL,
    voided boolean NOT NULL
)
WITH (fillfactor='90');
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
    fields jsonb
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
    view json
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
CREATE VIEW flipdeck.load_states AS
 SELECT load_progress.table_id,
    load_progress.version,
    load_progress.events,
    load_progress.update_time,
    load_progress.score_sheet,
    load_progress.state,
    load_progress.turn,
    load_progress.deadline,
    (load_progress.view)::jsonb AS view
   FROM flipdeck.load_progress;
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
    labels jsonb NOT NULL,
    rated boolean NOT NULL,
    board text NOT NULL,
    forfeited boolean NOT NULL,
    voided boolean NOT NULL
)
WITH (fillfactor='90');
CREATE TABLE flipdeck.migrations (
    version integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE VIEW flipdeck.named_events WITH (security_invoker='true') AS
 SELECT events.table_id,
    events.number,
    events.version,
    events."time",
    events.round,
    events.type,
    events.seat,
    who.name,
    who.human,
    who.player_id,
    events.card,
    events.target,
    events.decision,
    events.count,
    events.scores,
    events.winners,
    events.other_seat,
    events.other_card,
    events.pile,
    events.fields
   FROM (flipdeck.live_events events
     LEFT JOIN LATERAL ( SELECT live_occupants.name,
            live_occupants.human,
            live_occupants.player_id
           FROM flipdeck.live_occupants
          WHERE ((live_occupants.table_id = events.table_id) AND (live_occupants.seat = events.seat) AND (live_occupants.first_event <= events.number))
          ORDER BY live_occupants.version DESC
         LIMIT 1) who ON (true));
CREATE VIEW flipdeck.named_rounds WITH (security_invoker='true') AS
 SELECT progress.table_id,
    (sheet.round)::integer AS round,
    (line.seat)::integer AS seat,
    who.name,
    who.human,
    who.player_id,
    (line.score)::integer AS score
   FROM (((flipdeck.live_progress progress
     CROSS JOIN LATERAL jsonb_array_elements(progress.score_sheet) WITH ORDINALITY sheet(scores, round))
     CROSS JOIN LATERAL jsonb_array_elements(sheet.scores) WITH ORDINALITY line(score, seat))
     LEFT JOIN LATERAL ( SELECT live_occupants.name,
            live_occupants.human,
            live_occupants.player_id
           FROM flipdeck.live_occupants
          WHERE ((live_occupants.table_id = progress.table_id) AND (live_occupants.seat = line.seat) AND (live_occupants.first_round <= sheet.round))
          ORDER BY live_occupants.version DESC
         LIMIT 1) who ON (true));
CREATE TABLE flipdeck.notable_games (
    run_id text NOT NULL,
    kind text NOT NULL,
    value bigint NOT NULL,
    game bigint NOT NULL
);
CREATE TABLE flipdeck.pending_corrections (
    kind text NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE flipdeck.pending_erasures (
    id uuid DEFAULT gen_random_uuid() NOT NULL
);
CREATE TABLE flipdeck.pending_ratings (
    sequence bigint NOT NULL,
    seat integer NOT NULL,
    game text NOT NULL,
    player_id text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    won boolean NOT NULL,
    table_id text NOT NULL COLLATE pg_catalog."C",
    board text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE flipdeck.player_links (
    guest_id text NOT NULL COLLATE pg_catalog."C",
    account_id text NOT NULL COLLATE pg_catalog."C",
    merged_after bigint NOT NULL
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
    sequence bigint NOT NULL,
    checksum bigint,
    failure text,
    shard integer NOT NULL
);
CREATE TABLE flipdeck.projections (
    name text NOT NULL,
    version integer NOT NULL,
    refill_to bigint NOT NULL
);
CREATE TABLE flipdeck.rated_results (
    table_id text NOT NULL COLLATE pg_catalog."C",
    seat integer NOT NULL,
    sequence bigint NOT NULL,
    game text NOT NULL,
    board text NOT NULL COLLATE pg_catalog."C",
    player_id text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    won boolean NOT NULL,
    owner_id text NOT NULL COLLATE pg_catalog."C",
    mu double precision NOT NULL,
    sigma double precision NOT NULL,
    rated_games integer NOT NULL,
    rated_wins integer NOT NULL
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
CREATE TABLE flipdeck.run_periods (
    run_id text NOT NULL,
    start_ms bigint NOT NULL,
    worker text NOT NULL,
    games bigint NOT NULL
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
INSERT INTO flipdeck.board_ratings VALUES
	('2oznivaf64rq', 'flip7', 'spring', 4.4037695623188, 27.130514295146977, 7.575581577609392, 2, 1),
	('kis6zbz7khlp', 'flip7', 'spring', 7.231768541330194, 30.57416027706196, 7.780797245243922, 1, 1),
	('ya4uigfnmn36', 'flip7', 'spring', -3.377646286793926, 19.96474544893784, 7.780797245243922, 1, 0),
	('g44xxnr5gsfp', 'flip7', 'spring', -1.8330937337715376, 22.364610506859503, 8.06590141354368, 1, 0);
INSERT INTO flipdeck.bot_events VALUES
	('ji43buzluu3d', 'first', 'choice_asked', 6),
	('ji43buzluu3d', 'first', 'moved', 6),
	('ji43buzluu3d', 'first', 'dealt', 6),
	('ji43buzluu3d', 'first', 'played', 6),
	('ji43buzluu3d', 'first', 'told', 6),
	('ji43buzluu3d', 'wildcard', 'choice_asked', 6),
	('ji43buzluu3d', 'wildcard', 'moved', 6),
	('ji43buzluu3d', 'wildcard', 'dealt', 6),
	('ji43buzluu3d', 'wildcard', 'played', 6),
	('ji43buzluu3d', 'wildcard', 'told', 6),
	('ji43buzluu3d', '', 'round_started', 6),
	('ji43buzluu3d', '', 'round_scored', 6),
	('ji43buzluu3d', '', 'game_ended', 3),
	('ji43buzluu3d', '', 'card_drawn', 36),
	('ji43buzluu3d', '', 'turned', 6);
INSERT INTO flipdeck.bot_round_scores VALUES
	('ji43buzluu3d', 'first', 1, 3),
	('ji43buzluu3d', 'first', 2, 1),
	('ji43buzluu3d', 'first', 4, 1),
	('ji43buzluu3d', 'first', 6, 1),
	('ji43buzluu3d', 'wildcard', 2, 1),
	('ji43buzluu3d', 'wildcard', 3, 1),
	('ji43buzluu3d', 'wildcard', 4, 1),
	('ji43buzluu3d', 'wildcard', 5, 2),
	('ji43buzluu3d', 'wildcard', 6, 1);
INSERT INTO flipdeck.bot_wins VALUES
	('ji43buzluu3d', 'first', 0, 0),
	('ji43buzluu3d', 'wildcard', 3, 3);
INSERT INTO flipdeck.feed_index VALUES
	('game flip7', 1, 7, '4saha62ton4z'),
	('player 2oznivaf64rq', 1, 7, '4saha62ton4z'),
	('player qgu4uz6ckikx', 1, 7, '4saha62ton4z'),
	('public', 1, 7, '4saha62ton4z'),
	('type card_dealt', 1, 7, '4saha62ton4z'),
	('type choice_asked', 1, 7, '4saha62ton4z'),
	('type game_ended', 1, 7, '4saha62ton4z'),
	('type round_scored', 1, 7, '4saha62ton4z'),
	('type round_started', 1, 7, '4saha62ton4z'),
	('type seat_stayed', 1, 7, '4saha62ton4z'),
	('game flip7', 18, 21, 'kw5epq2hnwus'),
	('player 44d2hcutom5w', 18, 21, 'kw5epq2hnwus'),
	('player kis6zbz7khlp', 18, 21, 'kw5epq2hnwus'),
	('public', 18, 21, 'kw5epq2hnwus'),
	('type card_dealt', 18, 21, 'kw5epq2hnwus'),
	('type choice_asked', 18, 21, 'kw5epq2hnwus'),
	('type round_started', 18, 21, 'kw5epq2hnwus'),
	('type game_ended', 18, 21, 'kw5epq2hnwus'),
	('game parley', 27, 9223372036854775807, '2p6qs5g3ua5t'),
	('player g44xxnr5gsfp', 27, 9223372036854775807, '2p6qs5g3ua5t'),
	('public', 27, 9223372036854775807, '2p6qs5g3ua5t'),
	('open', 27, 9223372036854775807, '2p6qs5g3ua5t'),
	('game flip7', 8, 17, 'm43ddvh4jsyu'),
	('player 2oznivaf64rq', 8, 17, 'm43ddvh4jsyu'),
	('player kis6zbz7khlp', 8, 17, 'm43ddvh4jsyu'),
	('player ya4uigfnmn36', 8, 17, 'm43ddvh4jsyu'),
	('public', 8, 17, 'm43ddvh4jsyu'),
	('type card_dealt', 8, 17, 'm43ddvh4jsyu'),
	('type card_flipped', 8, 17, 'm43ddvh4jsyu'),
	('type choice_asked', 8, 17, 'm43ddvh4jsyu'),
	('type game_ended', 8, 17, 'm43ddvh4jsyu'),
	('type round_scored', 8, 17, 'm43ddvh4jsyu'),
	('type round_started', 8, 17, 'm43ddvh4jsyu'),
	('type seat_stayed', 8, 17, 'm43ddvh4jsyu'),
	('game flip7', 33, 41, 'alj4fqqlsjsn'),
	('game parley', 33, 41, 'alj4fqqlsjsn'),
	('player g44xxnr5gsfp', 33, 41, 'alj4fqqlsjsn'),
	('public', 33, 41, 'alj4fqqlsjsn'),
	('type card_drawn', 33, 41, 'alj4fqqlsjsn'),
	('type choice_asked', 33, 41, 'alj4fqqlsjsn'),
	('type dealt', 33, 41, 'alj4fqqlsjsn'),
	('type game_ended', 33, 41, 'alj4fqqlsjsn'),
	('type moved', 33, 41, 'alj4fqqlsjsn'),
	('type played', 33, 41, 'alj4fqqlsjsn'),
	('type round_scored', 33, 41, 'alj4fqqlsjsn'),
	('type round_started', 33, 41, 'alj4fqqlsjsn'),
	('type told', 33, 41, 'alj4fqqlsjsn'),
	('type turned', 33, 41, 'alj4fqqlsjsn'),
	('game parley', 45, 46, 'tje22yias2fm'),
	('player kis6zbz7khlp', 45, 46, 'tje22yias2fm'),
	('public', 45, 46, 'tje22yias2fm'),
	('type card_drawn', 45, 46, 'tje22yias2fm'),
	('type choice_asked', 45, 46, 'tje22yias2fm'),
	('type dealt', 45, 46, 'tje22yias2fm'),
	('type round_started', 45, 46, 'tje22yias2fm'),
	('type turned', 45, 46, 'tje22yias2fm'),
	('game flip7', 22, 43, 'dmztkyghoxfq'),
	('player 2oznivaf64rq', 22, 43, 'dmztkyghoxfq'),
	('player kis6zbz7khlp', 22, 43, 'dmztkyghoxfq'),
	('public', 22, 43, 'dmztkyghoxfq'),
	('type card_dealt', 22, 43, 'dmztkyghoxfq'),
	('type choice_asked', 22, 43, 'dmztkyghoxfq'),
	('type game_ended', 22, 43, 'dmztkyghoxfq'),
	('type round_scored', 22, 43, 'dmztkyghoxfq'),
	('type round_started', 22, 43, 'dmztkyghoxfq'),
	('type seat_stayed', 22, 43, 'dmztkyghoxfq');
INSERT INTO flipdeck.listed_people VALUES
	('4saha62ton4z', 'player 2oznivaf64rq', 1, 'flip7', 'finished'),
	('4saha62ton4z', 'player qgu4uz6ckikx', 1, 'flip7', 'finished'),
	('kw5epq2hnwus', 'player kis6zbz7khlp', 18, 'flip7', 'finished'),
	('kw5epq2hnwus', 'player 44d2hcutom5w', 18, 'flip7', 'finished'),
	('dmztkyghoxfq', 'player kis6zbz7khlp', 22, 'flip7', 'finished'),
	('dmztkyghoxfq', 'player 2oznivaf64rq', 22, 'flip7', 'finished'),
	('2p6qs5g3ua5t', 'player g44xxnr5gsfp', 27, 'parley', 'playing'),
	('m43ddvh4jsyu', 'player ya4uigfnmn36', 8, 'flip7', 'finished'),
	('m43ddvh4jsyu', 'player 2oznivaf64rq', 8, 'flip7', 'finished'),
	('m43ddvh4jsyu', 'player kis6zbz7khlp', 8, 'flip7', 'finished'),
	('alj4fqqlsjsn', 'player g44xxnr5gsfp', 33, 'parley', 'finished'),
	('tje22yias2fm', 'player kis6zbz7khlp', 45, 'parley', 'abandoned');
INSERT INTO flipdeck.live_arrivals VALUES
	('4saha62ton4z', 1, 3, 1, 1, '', true, 'qgu4uz6ckikx'),
	('4saha62ton4z', 2, 3, 1, 1, '', true, '2oznivaf64rq'),
	('m43ddvh4jsyu', 1, 4, 1, 1, '', true, 'ya4uigfnmn36'),
	('m43ddvh4jsyu', 2, 4, 1, 1, '', true, 'kis6zbz7khlp'),
	('m43ddvh4jsyu', 3, 4, 1, 1, '', true, '2oznivaf64rq'),
	('kw5epq2hnwus', 1, 3, 1, 1, '', true, 'kis6zbz7khlp'),
	('kw5epq2hnwus', 2, 3, 1, 1, '', true, '44d2hcutom5w'),
	('dmztkyghoxfq', 1, 3, 1, 1, '', true, 'kis6zbz7khlp'),
	('dmztkyghoxfq', 2, 3, 1, 1, '', true, '2oznivaf64rq'),
	('2p6qs5g3ua5t', 1, 1, 1, 1, '', true, 'g44xxnr5gsfp'),
	('2p6qs5g3ua5t', 2, 1, 1, 1, 'first', false, NULL),
	('alj4fqqlsjsn', 1, 3, 1, 1, '', true, 'g44xxnr5gsfp'),
	('alj4fqqlsjsn', 2, 3, 1, 1, 'first', false, NULL),
	('alj4fqqlsjsn', 3, 3, 1, 1, 'first', false, NULL),
	('tje22yias2fm', 1, 1, 1, 1, '', true, 'kis6zbz7khlp'),
	('tje22yias2fm', 2, 1, 1, 1, 'first', false, NULL);
INSERT INTO flipdeck.live_events VALUES
	('4saha62ton4z', 1, 3, '2026-12-31 23:25:54.122+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 2, 3, '2026-12-31 23:25:54.122+00', 1, 'card_dealt', 1, '8', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 3, 3, '2026-12-31 23:25:54.122+00', 1, 'card_dealt', 2, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 4, 3, '2026-12-31 23:25:54.122+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 5, 4, '2026-12-31 23:25:54.157+00', 1, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 6, 4, '2026-12-31 23:25:54.157+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 7, 5, '2026-12-31 23:25:54.169+00', 1, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 8, 5, '2026-12-31 23:25:54.169+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{8,7}', NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 9, 5, '2026-12-31 23:25:54.169+00', 2, 'round_started', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 10, 5, '2026-12-31 23:25:54.169+00', 2, 'card_dealt', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 11, 5, '2026-12-31 23:25:54.169+00', 2, 'card_dealt', 1, 'second-chance', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 12, 5, '2026-12-31 23:25:54.169+00', 2, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 13, 6, '2026-12-31 23:25:54.19+00', 2, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 14, 6, '2026-12-31 23:25:54.19+00', 2, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 15, 7, '2026-12-31 23:25:54.202+00', 2, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 16, 7, '2026-12-31 23:25:54.202+00', 2, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{0,11}', NULL, NULL, NULL, NULL, NULL),
	('4saha62ton4z', 17, 7, '2026-12-31 23:25:54.202+00', 2, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{2}', NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 1, 4, '2026-12-31 23:25:54.384+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 2, 4, '2026-12-31 23:25:54.384+00', 1, 'card_dealt', 1, '7', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 3, 4, '2026-12-31 23:25:54.384+00', 1, 'card_dealt', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 4, 4, '2026-12-31 23:25:54.384+00', 1, 'card_dealt', 3, '0', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 5, 4, '2026-12-31 23:25:54.384+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 6, 6, '2026-12-31 23:25:54.429+00', 1, 'card_flipped', 1, '3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 7, 6, '2026-12-31 23:25:54.429+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 8, 7, '2026-12-31 23:25:54.433+00', 1, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 9, 7, '2026-12-31 23:25:54.433+00', 1, 'choice_asked', 3, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 10, 8, '2026-12-31 23:25:54.438+00', 1, 'seat_stayed', 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 11, 8, '2026-12-31 23:25:54.438+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 12, 9, '2026-12-31 23:25:54.441+00', 1, 'card_flipped', 1, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 13, 9, '2026-12-31 23:25:54.441+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('kw5epq2hnwus', 1, 3, '2026-12-31 23:25:54.52+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('kw5epq2hnwus', 2, 3, '2026-12-31 23:25:54.52+00', 1, 'card_dealt', 1, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('kw5epq2hnwus', 3, 3, '2026-12-31 23:25:54.52+00', 1, 'card_dealt', 2, '11', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('kw5epq2hnwus', 4, 3, '2026-12-31 23:25:54.52+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 1, 3, '2026-12-31 23:25:54.603+00', 1, 'round_started', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 2, 3, '2026-12-31 23:25:54.603+00', 1, 'card_dealt', 1, '10', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 3, 3, '2026-12-31 23:25:54.603+00', 1, 'card_dealt', 2, '6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 4, 3, '2026-12-31 23:25:54.603+00', 1, 'choice_asked', 1, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 5, 4, '2026-12-31 23:25:54.63+00', 1, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 6, 4, '2026-12-31 23:25:54.63+00', 1, 'choice_asked', 2, NULL, NULL, 'hit_or_stay', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 7, 5, '2026-12-31 23:25:54.64+00', 1, 'seat_stayed', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 8, 5, '2026-12-31 23:25:54.64+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{10,6}', NULL, NULL, NULL, NULL, NULL),
	('dmztkyghoxfq', 9, 5, '2026-12-31 23:25:54.64+00', 1, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{1}', NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 1, 1, '2026-12-31 23:25:54.697+00', 1, 'round_started', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 2, 1, '2026-12-31 23:25:54.697+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 3, 1, '2026-12-31 23:25:54.697+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 4, 1, '2026-12-31 23:25:54.697+00', 1, 'dealt', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('2p6qs5g3ua5t', 5, 1, '2026-12-31 23:25:54.697+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 6, 1, '2026-12-31 23:25:54.697+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 7, 1, '2026-12-31 23:25:54.697+00', 1, 'dealt', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('2p6qs5g3ua5t', 8, 1, '2026-12-31 23:25:54.697+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 9, 1, '2026-12-31 23:25:54.697+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 10, 1, '2026-12-31 23:25:54.697+00', 1, 'turned', NULL, 'sun5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"buried": "?"}'),
	('2p6qs5g3ua5t', 11, 1, '2026-12-31 23:25:54.697+00', 1, 'choice_asked', 1, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 14, 10, '2026-12-31 23:25:54.443+00', 1, 'seat_stayed', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 15, 10, '2026-12-31 23:25:54.443+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{16,11,0}', NULL, NULL, NULL, NULL, NULL),
	('m43ddvh4jsyu', 16, 10, '2026-12-31 23:25:54.443+00', 1, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{1}', NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 12, 2, '2026-12-31 23:25:55.292+00', 1, 'moved', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"move": "?"}'),
	('2p6qs5g3ua5t', 13, 2, '2026-12-31 23:25:55.292+00', 1, 'played', 1, 'sun3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 14, 2, '2026-12-31 23:25:55.292+00', 1, 'told', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"words": "?", "beaten": null, "amounts": [3, -1001, 2147483647], "friends": [2], "is_high": false}'),
	('2p6qs5g3ua5t', 15, 2, '2026-12-31 23:25:55.292+00', 1, 'choice_asked', 2, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 16, 3, '2026-12-31 23:25:55.351+00', 1, 'moved', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"move": "?"}'),
	('2p6qs5g3ua5t', 17, 3, '2026-12-31 23:25:55.351+00', 1, 'played', 2, 'sun1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 18, 3, '2026-12-31 23:25:55.351+00', 1, 'told', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"words": "?", "beaten": null, "amounts": [1, -1001, 2147483647], "friends": [1], "is_high": false}'),
	('2p6qs5g3ua5t', 19, 3, '2026-12-31 23:25:55.351+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{3,1}', NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 20, 3, '2026-12-31 23:25:55.351+00', 2, 'round_started', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 21, 3, '2026-12-31 23:25:55.351+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 22, 3, '2026-12-31 23:25:55.351+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 23, 3, '2026-12-31 23:25:55.351+00', 2, 'dealt', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('2p6qs5g3ua5t', 24, 3, '2026-12-31 23:25:55.351+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 25, 3, '2026-12-31 23:25:55.351+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 26, 3, '2026-12-31 23:25:55.351+00', 2, 'dealt', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('2p6qs5g3ua5t', 27, 3, '2026-12-31 23:25:55.351+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 28, 3, '2026-12-31 23:25:55.351+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('2p6qs5g3ua5t', 29, 3, '2026-12-31 23:25:55.351+00', 2, 'turned', NULL, 'sun3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"buried": "?"}'),
	('2p6qs5g3ua5t', 30, 3, '2026-12-31 23:25:55.351+00', 2, 'choice_asked', 1, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 1, 3, '2026-12-31 23:25:55.739+00', 1, 'round_started', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 2, 3, '2026-12-31 23:25:55.739+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 3, 3, '2026-12-31 23:25:55.739+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 4, 3, '2026-12-31 23:25:55.739+00', 1, 'dealt', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('alj4fqqlsjsn', 5, 3, '2026-12-31 23:25:55.739+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 6, 3, '2026-12-31 23:25:55.739+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 7, 3, '2026-12-31 23:25:55.739+00', 1, 'dealt', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('alj4fqqlsjsn', 8, 3, '2026-12-31 23:25:55.739+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 9, 3, '2026-12-31 23:25:55.739+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 10, 3, '2026-12-31 23:25:55.739+00', 1, 'dealt', 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('alj4fqqlsjsn', 11, 3, '2026-12-31 23:25:55.739+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 12, 3, '2026-12-31 23:25:55.739+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 13, 3, '2026-12-31 23:25:55.739+00', 1, 'turned', NULL, 'sun3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"buried": "?"}'),
	('alj4fqqlsjsn', 14, 3, '2026-12-31 23:25:55.739+00', 1, 'choice_asked', 1, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 15, 4, '2026-12-31 23:25:55.756+00', 1, 'moved', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"move": "?"}'),
	('alj4fqqlsjsn', 16, 4, '2026-12-31 23:25:55.756+00', 1, 'played', 1, 'sun5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 17, 4, '2026-12-31 23:25:55.756+00', 1, 'told', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"words": "?", "beaten": "sun3", "amounts": [5, -1001, 2147483647], "friends": [2], "is_high": true}'),
	('alj4fqqlsjsn', 18, 4, '2026-12-31 23:25:55.756+00', 1, 'choice_asked', 2, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 19, 5, '2026-12-31 23:25:55.777+00', 1, 'moved', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"move": "?"}'),
	('alj4fqqlsjsn', 20, 5, '2026-12-31 23:25:55.777+00', 1, 'played', 2, 'sun2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 21, 5, '2026-12-31 23:25:55.777+00', 1, 'told', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"words": "?", "beaten": null, "amounts": [2, -1001, 2147483647], "friends": [3], "is_high": false}'),
	('alj4fqqlsjsn', 22, 5, '2026-12-31 23:25:55.777+00', 1, 'choice_asked', 3, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 23, 6, '2026-12-31 23:25:55.784+00', 1, 'moved', 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"move": "?"}'),
	('alj4fqqlsjsn', 24, 6, '2026-12-31 23:25:55.784+00', 1, 'played', 3, 'sun6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 25, 6, '2026-12-31 23:25:55.784+00', 1, 'told', 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"words": "?", "beaten": "sun3", "amounts": [6, -1001, 2147483647], "friends": [1], "is_high": true}'),
	('alj4fqqlsjsn', 26, 6, '2026-12-31 23:25:55.784+00', 1, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{-5,-2,-6}', NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 27, 6, '2026-12-31 23:25:55.784+00', 2, 'round_started', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 28, 6, '2026-12-31 23:25:55.784+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 29, 6, '2026-12-31 23:25:55.784+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 30, 6, '2026-12-31 23:25:55.784+00', 2, 'dealt', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('alj4fqqlsjsn', 31, 6, '2026-12-31 23:25:55.784+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 32, 6, '2026-12-31 23:25:55.784+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 33, 6, '2026-12-31 23:25:55.784+00', 2, 'dealt', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('alj4fqqlsjsn', 34, 6, '2026-12-31 23:25:55.784+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 35, 6, '2026-12-31 23:25:55.784+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 36, 6, '2026-12-31 23:25:55.784+00', 2, 'dealt', 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('alj4fqqlsjsn', 37, 6, '2026-12-31 23:25:55.784+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 38, 6, '2026-12-31 23:25:55.784+00', 2, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 39, 6, '2026-12-31 23:25:55.784+00', 2, 'turned', NULL, 'moon3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"buried": "?"}'),
	('alj4fqqlsjsn', 40, 6, '2026-12-31 23:25:55.784+00', 2, 'choice_asked', 1, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 41, 7, '2026-12-31 23:25:55.788+00', 2, 'moved', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"move": "?"}'),
	('alj4fqqlsjsn', 42, 7, '2026-12-31 23:25:55.788+00', 2, 'played', 1, 'moon4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 43, 7, '2026-12-31 23:25:55.788+00', 2, 'told', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"words": "?", "beaten": "moon3", "amounts": [4, -1001, 2147483647], "friends": [2], "is_high": true}'),
	('alj4fqqlsjsn', 44, 7, '2026-12-31 23:25:55.788+00', 2, 'choice_asked', 2, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 45, 8, '2026-12-31 23:25:55.793+00', 2, 'moved', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"move": "?"}'),
	('alj4fqqlsjsn', 46, 8, '2026-12-31 23:25:55.793+00', 2, 'played', 2, 'sun6', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 47, 8, '2026-12-31 23:25:55.793+00', 2, 'told', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"words": "?", "beaten": "moon3", "amounts": [6, -1001, 2147483647], "friends": [3], "is_high": true}'),
	('alj4fqqlsjsn', 48, 8, '2026-12-31 23:25:55.793+00', 2, 'choice_asked', 3, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 49, 9, '2026-12-31 23:25:55.796+00', 2, 'moved', 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"move": "play sun3"}'),
	('alj4fqqlsjsn', 50, 9, '2026-12-31 23:25:55.796+00', 2, 'played', 3, 'sun3', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 51, 9, '2026-12-31 23:25:55.796+00', 2, 'told', 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"words": "Olé, ça va", "beaten": null, "amounts": [3, -1001, 2147483647], "friends": [1], "is_high": false}'),
	('alj4fqqlsjsn', 52, 9, '2026-12-31 23:25:55.796+00', 2, 'round_scored', NULL, NULL, NULL, NULL, NULL, '{-4,-6,-3}', NULL, NULL, NULL, NULL, NULL),
	('alj4fqqlsjsn', 53, 9, '2026-12-31 23:25:55.796+00', 2, 'game_ended', NULL, NULL, NULL, NULL, NULL, NULL, '{3}', NULL, NULL, NULL, NULL),
	('tje22yias2fm', 1, 1, '2026-12-31 23:25:56.071+00', 1, 'round_started', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('tje22yias2fm', 2, 1, '2026-12-31 23:25:56.071+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('tje22yias2fm', 3, 1, '2026-12-31 23:25:56.071+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('tje22yias2fm', 4, 1, '2026-12-31 23:25:56.071+00', 1, 'dealt', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('tje22yias2fm', 5, 1, '2026-12-31 23:25:56.071+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('tje22yias2fm', 6, 1, '2026-12-31 23:25:56.071+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('tje22yias2fm', 7, 1, '2026-12-31 23:25:56.071+00', 1, 'dealt', 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"cards": "?"}'),
	('tje22yias2fm', 8, 1, '2026-12-31 23:25:56.071+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('tje22yias2fm', 9, 1, '2026-12-31 23:25:56.071+00', 1, 'card_drawn', NULL, '?', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('tje22yias2fm', 10, 1, '2026-12-31 23:25:56.071+00', 1, 'turned', NULL, 'moon4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '{"buried": "?"}'),
	('tje22yias2fm', 11, 1, '2026-12-31 23:25:56.071+00', 1, 'choice_asked', 1, NULL, NULL, 'play', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO flipdeck.live_progress VALUES
	('4saha62ton4z', 7, 17, '2026-12-31 23:25:54.202+00', '[[8, 7], [0, 11]]', '\x0807109ab9b2f3ac3432bc0112b9010a6a0a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023130220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e4041000000000000000060016a06737072696e6710011a40386634316635346465306364643731646433383732666533313432333764343562353137633766633833633866383166633335616437343130396335386534655081b8b2f3ac345803321208015a0e1a0c71677534757a36636b696b78321208025a0e1a0c326f7a6e6976616636347271321208011a0e1a0c71677534757a36636b696b78321208021a0e1a0c326f7a6e697661663634727132023001320388010138014230000001fc082827280008004020082040001808fc07fc200002fc2b2815282008204000080040001800fc0bfc002001fc', NULL, NULL, '{"game":"flip7","rules":{"freeze":"bank","target":10},"seat":0,"round":2,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":8,"points":0,"status":"stayed","numbers":[],"modifiers":["second-chance"],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":18,"points":11,"status":"stayed","numbers":["11"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":90,"over":true,"winners":[2],"card":"","cards_left":{"0":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":6,"7":6,"8":7,"9":9,"10":10,"11":10,"12":12,"+2":1,"+4":1,"+6":1,"+8":1,"+10":1,"x2":1,"freeze":3,"flip-three":3,"second-chance":2},"cards_seen":{"7":1,"8":1,"11":1,"second-chance":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}'),
	('kw5epq2hnwus', 4, 4, '2026-12-31 23:25:54.528+00', '[]', '\x080410e0bbb2f3ac3432b40112b1010a620a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023130220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e40410000000000000000600110011a403434646538323632633261613436663763613835633761626439336330373065376266373465393936323264396566626139346662616364303330386435623350a0bbb2f3ac345803321208015a0e1a0c6b6973367a627a376b686c70321208025a0e1a0c34346432686375746f6d3577321208011a0e1a0c6b6973367a627a376b686c70321208021a0e1a0c34346432686375746f6d3577320230013203880101320e0802b2010974616374696369616e32050801b801013801420a000001fc06282b280008', NULL, NULL, '{"game":"flip7","rules":{"freeze":"bank","target":10},"seat":0,"round":1,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":0,"points":6,"status":"active","numbers":["6"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":0,"points":11,"status":"active","numbers":["11"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":92,"over":false,"winners":[1],"card":"","cards_left":{"0":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":5,"7":7,"8":8,"9":9,"10":10,"11":10,"12":12,"+2":1,"+4":1,"+6":1,"+8":1,"+10":1,"x2":1,"freeze":3,"flip-three":3,"second-chance":3},"cards_seen":{"6":1,"11":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}'),
	('m43ddvh4jsyu', 10, 16, '2026-12-31 23:25:54.443+00', '[[16, 11, 0]]', '\x080a108bbbb2f3ac3432bc0112b9010a6a0a05666c69703710031a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023130220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e4041000000000000000060016a06737072696e6710011a40346362386663383333616237363761663930343337613636363535616562633539383839363337373636623965363038353738316432616434666637363666365088bab2f3ac345803321208015a0e1a0c796134756967666e6d6e3336321208025a0e1a0c6b6973367a627a376b686c70321208035a0e1a0c326f7a6e6976616636347271321208011a0e1a0c796134756967666e6d6e3336321208021a0e1a0c6b6973367a627a376b686c70321208031a0e1a0c326f7a6e6976616636347271320230013203880101320e0801b2010974616374696369616e3801422a000001fc07282b2840280008033020082040400840400008063000080040001810fc0bfc00fc002000fc', NULL, NULL, '{"game":"flip7","rules":{"freeze":"bank","target":10},"seat":0,"round":1,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":16,"points":16,"status":"stayed","numbers":["7","3","6"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":11,"points":11,"status":"stayed","numbers":["11"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":3,"total":0,"points":0,"status":"stayed","numbers":["0"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":89,"over":true,"winners":[2],"card":"","cards_left":{"1":1,"2":2,"3":2,"4":4,"5":5,"6":5,"7":6,"8":8,"9":9,"10":10,"11":10,"12":12,"+2":1,"+4":1,"+6":1,"+8":1,"+10":1,"x2":1,"freeze":3,"flip-three":3,"second-chance":3},"cards_seen":{"0":1,"3":1,"6":1,"7":1,"11":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}'),
	('2p6qs5g3ua5t', 3, 30, '2026-12-31 23:25:55.351+00', '[[3, 1]]', NULL, 1, NULL, NULL),
	('dmztkyghoxfq', 6, 9, '2026-12-31 23:25:56.036+00', '[[10, 6]]', '\x080610c4c7b2f3ac3432b40112b1010a620a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023130220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e40410000000000000000600110011a403632306563663530393739313935306638303537303634373135656565626530633664646432303430306332656139386635656538653733623663656239303250e9bbb2f3ac345803321208015a0e1a0c6b6973367a627a376b686c70321208025a0e1a0c326f7a6e6976616636347271321208011a0e1a0c6b6973367a627a376b686c70321208021a0e1a0c326f7a6e69766166363472713202300132038801013203c201003801421a000001fc0a282628000800402008204000180afc06fc002000fc', NULL, NULL, '{"game":"flip7","rules":{"freeze":"bank","target":10},"seat":0,"round":1,"turn":0,"decision":"","legal":[],"seats":[{"seat":1,"total":10,"points":10,"status":"stayed","numbers":["10"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0},{"seat":2,"total":6,"points":6,"status":"stayed","numbers":["6"],"modifiers":[],"hand":[],"hand_size":0,"stock_top":"","stock_size":0,"reserves":[],"next_pile":0}],"draw_pile":92,"over":true,"winners":[1],"card":"","cards_left":{"0":1,"1":1,"2":2,"3":3,"4":4,"5":5,"6":5,"7":7,"8":8,"9":9,"10":9,"11":11,"12":12,"+2":1,"+4":1,"+6":1,"+8":1,"+10":1,"x2":1,"freeze":3,"flip-three":3,"second-chance":3},"cards_seen":{"6":1,"10":1},"held":[],"stacks":[],"finished_stacks":0,"resumes_after":0,"undealt":[],"idle_turns":0}'),
	('alj4fqqlsjsn', 9, 53, '2026-12-31 23:25:55.796+00', '[[-5, -2, -6], [-4, -6, -3]]', '\x080910d4c5b2f3ac3432b10112ae010a610a05666c69703710031a0e0a06667265657a65120462616e6b1a0d0a067461726765741203323030220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e4041000000000000000010011a403562646430656632613663383432383061363837303361376364363066656138323632316530363764613263346537666364343264396461303138353731393750d4c4b2f3ac34321208011a0e1a0c67343478786e723567736670329a0b72970b0a5a0a067061726c657910031a0d0a056661756c7412046e6f6e651a100a086c6f775f77696e731204747275651a0b0a06726f756e647312013222056669727374310000000000004e40390000000000005e4041000000000000000010011ab60a0a067061726c657912065061726c6579180220032a02030232340a06726f756e6473121b486f77206d616e7920726f756e64732061726520706c617965642e1a066e756d6265722201323001380532300a086c6f775f77696e731215546865206c6f7765737420636172642077696e732e1a06737769746368220566616c7365323e0a056661756c7412105768617420676f65732077726f6e672e1a0663686f69636522046e6f6e652a046e6f6e652a067261697365732a07656e646c6573734a150a0473756e3110011a0431e2988020022a0373756e4a150a0473756e3210011a0432e2988020042a0373756e4a150a0473756e3310011a0433e2988020062a0373756e4a150a0473756e3410011a0434e2988020082a0373756e4a150a0473756e3510011a0435e29880200a2a0373756e4a150a0473756e3610011a0436e29880200c2a0373756e4a170a056d6f6f6e3110011a0431e298be20022a046d6f6f6e4a170a056d6f6f6e3210011a0432e298be20042a046d6f6f6e4a170a056d6f6f6e3310011a0433e298be20062a046d6f6f6e4a170a056d6f6f6e3410011a0434e298be20082a046d6f6f6e4a170a056d6f6f6e3510011a0435e298be200a2a046d6f6f6e4a170a056d6f6f6e3610011a0436e298be200c2a046d6f6f6e52260a0d726f756e645f737461727465641215526f756e64207b726f756e647d207374617274732e52310a0c63686f6963655f61736b6564121f7b736561747d206d7573742063686f6f73653a207b6465636973696f6e7d2e1801523c0a0c726f756e645f73636f726564122c54686520726f756e642069732073636f7265642c207365617420627920736561743a207b73636f7265737d2e522b0a0a67616d655f656e646564121d5468652067616d6520697320776f6e206279207b77696e6e6572737d2e52450a056d6f76656412167b736561747d2063686f6f736573207b6d6f76657d2e18012a0c0a04736561741204736561742a140a046d6f76651204746578742801320473656174523b0a0a636172645f647261776e121b54686520647261772070696c65206769766573207b636172647d2e18012a0e0a0463617264120463617264280152560a0e63617264735f72657475726e6564122154686520647261772070696c652074616b6573206261636b207b63617264737d2e18012a0c0a05636f756e741203696e742a110a05636172647312046361726418012801524a0a056465616c7412187b736561747d206973206465616c74207b63617264737d2e18012a0c0a04736561741204736561742a170a05636172647312046361726418012801320473656174523a0a06706c6179656412147b736561747d20706c617973207b636172647d2e2a0c0a04736561741204736561742a0c0a0463617264120463617264529d010a04746f6c64121f7b736561747d2074656c6c73207b667269656e64737d3a207b776f7264737d2a0c0a04736561741204736561742a110a07667269656e647312047365617418012a1e0a05776f72647312047465787428013204736561743207667269656e64732a100a07616d6f756e74731203696e7418012a0f0a0769735f686967681204626f6f6c2a100a0662656174656e120463617264200152560a067475726e6564122c7b636172647d206973207475726e65642075702c20616e64207b6275726965647d206973206275726965642e2a0c0a04636172641204636172642a100a06627572696564120463617264280152180a06776169746564120c54696d65207061737365732e18016001680272140a04706c6179120c506c6179206120636172642e320908022a056669727374320908032a056669727374320230013802429205000001fc003005fc003001fc004002fc01fc05fc003007fc003002fc204002fc02fc07fc003006fc003008fc404002fc06fc08fc003003fc003009fc005803fc09fc0008002809fc70fc6cfc61fc79fc20fc73fc75fc6efc35fc004805fc005001fc02fc0cfc4ffc6cfcc3fca9fc2cfc20fcc3fca7fc61fc20fc76fc61fc03fc05fc02f816fcfffffff902f8fefffffffffb01fc03fc2008202809fc70fc6cfc61fc79fc20fc73fc75fc6efc32fc204802fc205001fc03fc0cfc4ffc6cfcc3fca9fc2cfc20fcc3fca7fc61fc20fc76fc61fc03fc02fc02f816fcfffffff902f8fefffffffffb00fc01f84008402809fc70fc6cfc61fc79fc20fc73fc75fc6efc36fc404806fc405001fc01fc0cfc4ffc6cfcc3fca9fc2cfc20fcc3fca7fc61fc20fc76fc61fc03fc06fc02f816fcfffffff902f8fefffffffffb01fc03fc0018fbfbfefbfafb000002fc003005fc00300afc004002fc05fc0afc003006fc003008fc204002fc06fc08fc00300bfc003003fc404002fc03fc0bfc003009fc003002fc005809fc02fc000800280afc70fc6cfc61fc79fc20fc6dfc6ffc6ffc6efc34fc00480afc005001fc02fc0cfc4ffc6cfcc3fca9fc2cfc20fcc3fca7fc61fc20fc76fc61fc03fc04fc02f816fcfffffff902f8fefffffffffb01fc09fc2008202809fc70fc6cfc61fc79fc20fc73fc75fc6efc36fc204806fc205001fc03fc0cfc4ffc6cfcc3fca9fc2cfc20fcc3fca7fc61fc20fc76fc61fc03fc06fc02f816fcfffffff902f8fefffffffffb01fc09fc4008402809fc70fc6cfc61fc79fc20fc73fc75fc6efc33fc404803fc405001fc01fc0cfc4ffc6cfcc3fca9fc2cfc20fcc3fca7fc61fc20fc76fc61fc03fc03fc02f816fcfffffff902f8fefffffffffb00fc01f80018fcfbfafbfdfb002002fc', NULL, NULL, NULL),
	('tje22yias2fm', 2, 11, '2026-12-31 23:25:56.083+00', '[]', '\x080210f3c7b2f3ac3432e60b12e30b0a5d0a067061726c657910021a0f0a056661756c7412067261697365731a110a086c6f775f77696e73120566616c73651a0b0a06726f756e647312013222056669727374310000000000004e40390000000000005e40419a9999999999e93f10011a406339633433643234613035636435636536333132313365613838613730633661313364323564383064323734623365376232653233313430643765323633313350e7c7b2f3ac3462b60a0a067061726c657912065061726c6579180220032a02030232340a06726f756e6473121b486f77206d616e7920726f756e64732061726520706c617965642e1a066e756d6265722201323001380532300a086c6f775f77696e731215546865206c6f7765737420636172642077696e732e1a06737769746368220566616c7365323e0a056661756c7412105768617420676f65732077726f6e672e1a0663686f69636522046e6f6e652a046e6f6e652a067261697365732a07656e646c6573734a150a0473756e3110011a0431e2988020022a0373756e4a150a0473756e3210011a0432e2988020042a0373756e4a150a0473756e3310011a0433e2988020062a0373756e4a150a0473756e3410011a0434e2988020082a0373756e4a150a0473756e3510011a0435e29880200a2a0373756e4a150a0473756e3610011a0436e29880200c2a0373756e4a170a056d6f6f6e3110011a0431e298be20022a046d6f6f6e4a170a056d6f6f6e3210011a0432e298be20042a046d6f6f6e4a170a056d6f6f6e3310011a0433e298be20062a046d6f6f6e4a170a056d6f6f6e3410011a0434e298be20082a046d6f6f6e4a170a056d6f6f6e3510011a0435e298be200a2a046d6f6f6e4a170a056d6f6f6e3610011a0436e298be200c2a046d6f6f6e52260a0d726f756e645f737461727465641215526f756e64207b726f756e647d207374617274732e52310a0c63686f6963655f61736b6564121f7b736561747d206d7573742063686f6f73653a207b6465636973696f6e7d2e1801523c0a0c726f756e645f73636f726564122c54686520726f756e642069732073636f7265642c207365617420627920736561743a207b73636f7265737d2e522b0a0a67616d655f656e646564121d5468652067616d6520697320776f6e206279207b77696e6e6572737d2e52450a056d6f76656412167b736561747d2063686f6f736573207b6d6f76657d2e18012a0c0a04736561741204736561742a140a046d6f76651204746578742801320473656174523b0a0a636172645f647261776e121b54686520647261772070696c65206769766573207b636172647d2e18012a0e0a0463617264120463617264280152560a0e63617264735f72657475726e6564122154686520647261772070696c652074616b6573206261636b207b63617264737d2e18012a0c0a05636f756e741203696e742a110a05636172647312046361726418012801524a0a056465616c7412187b736561747d206973206465616c74207b63617264737d2e18012a0c0a04736561741204736561742a170a05636172647312046361726418012801320473656174523a0a06706c6179656412147b736561747d20706c617973207b636172647d2e2a0c0a04736561741204736561742a0c0a0463617264120463617264529d010a04746f6c64121f7b736561747d2074656c6c73207b667269656e64737d3a207b776f7264737d2a0c0a04736561741204736561742a110a07667269656e647312047365617418012a1e0a05776f72647312047465787428013204736561743207667269656e64732a100a07616d6f756e74731203696e7418012a0f0a0769735f686967681204626f6f6c2a100a0662656174656e120463617264200152560a067475726e6564122c7b636172647d206973207475726e65642075702c20616e64207b6275726965647d206973206275726965642e2a0c0a04636172641204636172642a100a06627572696564120463617264280152180a06776169746564120c54696d65207061737365732e18016001680272140a04706c6179120c506c6179206120636172642e321208011a0e1a0c6b6973367a627a376b686c70320908022a05666972737432023001323dca013a54686520636f6465206f66205061726c6579206661696c656420696e206465636964653a206974207261697365642056616c75654572726f722e38024234000001fc003009fc003004fc004002fc04fc09fc003008fc003001fc204002fc01fc08fc00300afc003007fc00580afc07fc0008', NULL, NULL, NULL);
INSERT INTO flipdeck.live_results VALUES
	('first', false, 'parley', 1, 2, 1, 'first');
INSERT INTO flipdeck.live_seats VALUES
	('4saha62ton4z', 1, '', true, NULL, 8, false, 'qgu4uz6ckikx'),
	('4saha62ton4z', 2, '', true, NULL, 18, true, '2oznivaf64rq'),
	('kw5epq2hnwus', 1, '', true, NULL, 0, true, 'kis6zbz7khlp'),
	('kw5epq2hnwus', 2, '', true, 'tactician', 0, false, '44d2hcutom5w'),
	('dmztkyghoxfq', 1, '', true, NULL, 10, true, 'kis6zbz7khlp'),
	('dmztkyghoxfq', 2, '', true, NULL, 6, false, '2oznivaf64rq'),
	('2p6qs5g3ua5t', 1, '', true, NULL, NULL, NULL, 'g44xxnr5gsfp'),
	('2p6qs5g3ua5t', 2, 'first', false, 'first', NULL, NULL, NULL),
	('m43ddvh4jsyu', 1, '', true, 'tactician', 16, false, 'ya4uigfnmn36'),
	('m43ddvh4jsyu', 2, '', true, NULL, 11, true, 'kis6zbz7khlp'),
	('m43ddvh4jsyu', 3, '', true, NULL, 0, false, '2oznivaf64rq'),
	('alj4fqqlsjsn', 1, '', true, NULL, -9, false, 'g44xxnr5gsfp'),
	('alj4fqqlsjsn', 2, 'first', false, 'first', -8, false, NULL),
	('alj4fqqlsjsn', 3, 'first', false, 'first', -9, true, NULL),
	('tje22yias2fm', 1, '', true, NULL, NULL, NULL, 'kis6zbz7khlp'),
	('tje22yias2fm', 2, 'first', false, 'first', NULL, NULL, NULL);
INSERT INTO flipdeck.live_tables VALUES
	('4saha62ton4z', 1, 'flip7', '{"freeze": "bank", "target": "10"}', 2, 'finished', true, true, '15e0fffd2535b6e91a1cdd85059e4ffd4abf96be992f5f1059405225ff47838f', '2026-12-31 23:25:54.049+00', '2026-12-31 23:25:54.202+00', '\x0a0c34736168613632746f6e347a126a0a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023130220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e4041000000000000000060016a06737072696e671803221208012001320c71677534757a36636b696b78221208022001320c326f7a6e69766166363472713284010a40313565306666666432353335623665393161316364643835303539653466666434616266393662653939326635663130353934303532323566663437383338661240386634316635346465306364643731646433383732666533313432333764343562353137633766633833633866383166633335616437343130396335386534654201024a0b0882c9dbd90610c0dcae175801', '{}', true, 'spring', false, false),
	('kw5epq2hnwus', 18, 'flip7', '{"freeze": "bank", "target": "10"}', 2, 'finished', true, true, '60c93faa80905356c5f414c916eb196909f25a108e20da226deffa4b8a3edfab', '2026-12-31 23:25:54.464+00', '2026-12-31 23:25:54.528+00', '\x0a0c6b773565707132686e77757312620a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023130220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e4041000000000000000060011803221208012001320c6b6973367a627a376b686c70221f08021a0974616374696369616e2001320c34346432686375746f6d357748013284010a40363063393366616138303930353335366335663431346339313665623139363930396632356131303865323064613232366465666661346238613365646661621240343464653832363263326161343666376361383563376162643933633037306537626637346539393632326439656662613934666261636430333038643562334201014a0c0882c9dbd9061080a8a0dd015801', '{}', true, '', true, false),
	('2p6qs5g3ua5t', 27, 'parley', '{"fault": "none", "rounds": "2", "low_wins": "false"}', 2, 'playing', true, true, '7f6068583c1ffb336a2e2686f1faa4a7ad202cee64fe77b4309aa8dee201bd0e', '2026-12-31 23:25:54.697+00', NULL, '\x0a0c327036717335673375613574125d0a067061726c657910021a0d0a056661756c7412046e6f6e651a110a086c6f775f77696e73120566616c73651a0b0a06726f756e647312013222056669727374310000000000004e40390000000000005e4041000000000000000050011802221208012001320c67343478786e72356773667022100802120566697273741a056669727374280132420a40376636303638353833633166666233333661326532363836663166616134613761643230326365653634666537376234333039616138646565323031626430654a0c0882c9dbd90610c0c0adcc02', '{}', false, '', false, false),
	('m43ddvh4jsyu', 8, 'flip7', '{"freeze": "bank", "target": "10"}', 3, 'finished', true, true, 'd60b8f543b0643199ff9ea596e5c4a089e06506b934be1726cbfa307c1bd9bab', '2026-12-31 23:25:54.312+00', '2026-12-31 23:25:54.443+00', '\x0a0c6d343364647668346a737975126a0a05666c69703710031a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023130220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e4041000000000000000060016a06737072696e671803221f08011a0974616374696369616e2001320c796134756967666e6d6e33364801221208022001320c6b6973367a627a376b686c70221208032001320c326f7a6e69766166363472713284010a40643630623866353433623036343331393966663965613539366535633461303839653036353036623933346265313732366362666133303763316264396261621240346362386663383333616237363761663930343337613636363535616562633539383839363337373636623965363038353738316432616434666637363666364201024a0c0882c9dbd9061080fce294015801', '{}', true, 'spring', false, false),
	('alj4fqqlsjsn', 33, 'parley', '{"fault": "none", "rounds": "2", "low_wins": "true"}', 3, 'finished', true, true, '0d6b51bcf88d78b839a3f0ef20148199cf2fe25022bfbe8f5f0eccf9f3766f68', '2026-12-31 23:25:55.668+00', '2026-12-31 23:25:55.796+00', '\x0a0c616c6a346671716c736a736e125a0a067061726c657910031a0d0a056661756c7412046e6f6e651a100a086c6f775f77696e731204747275651a0b0a06726f756e647312013222056669727374310000000000004e40390000000000005e404100000000000000001803221208012001320c67343478786e72356773667022100802120566697273741a05666972737422100803120566697273741a05666972737428013284010a40306436623531626366383864373862383339613366306566323031343831393963663266653235303232626662653866356630656363663966333736366636381240356264643065663261366338343238306136383730336137636436306665613832363231653036376461326334653766636434326439646130313835373139374201034a0c0883c9dbd9061080bec3be02', '{}', false, '', false, false),
	('tje22yias2fm', 45, 'parley', '{"fault": "raises", "rounds": "2", "low_wins": "false"}', 2, 'abandoned', true, true, 'f5ae61535b9b8e3d7f7eb37989ca8c0cf347c3a03176f921d97e6b0d0db64180', '2026-12-31 23:25:56.071+00', '2026-12-31 23:25:56.083+00', '\x0a0c746a6532327969617332666d125d0a067061726c657910021a0f0a056661756c7412067261697365731a110a086c6f775f77696e73120566616c73651a0b0a06726f756e647312013222056669727374310000000000004e40390000000000005e40419a9999999999e93f1804221208012001320c6b6973367a627a376b686c7022100802120566697273741a05666972737428013284010a40663561653631353335623962386533643766376562333739383963613863306366333437633361303331373666393231643937653662306430646236343138301240633963343364323461303563643563653633313231336561383861373063366131336432356438306432373462336537623265323331343064376532363331334a0b0884c9dbd90610c0bfed217a3a54686520636f6465206f66205061726c6579206661696c656420696e206465636964653a206974207261697365642056616c75654572726f722e', '{}', false, '', false, false),
	('dmztkyghoxfq', 22, 'flip7', '{"freeze": "bank", "target": "10"}', 2, 'finished', true, false, '7492a2bb5226f7f284db23637fc24bbdccfb54b6d41e0de67eec808731f36615', '2026-12-31 23:25:54.537+00', '2026-12-31 23:25:54.64+00', '\x0a0c646d7a746b7967686f78667112620a05666c69703710021a0e0a06667265657a65120462616e6b1a0c0a0674617267657412023130220974616374696369616e220767616d626c6572220877696c6463617264310000000000004e40390000000000005e4041000000000000000060011803221208012001320c6b6973367a627a376b686c70221208022001320c326f7a6e69766166363472713284010a40373439326132626235323236663766323834646232333633376663323462626463636662353462366434316530646536376565633830383733316633363631351240363230656366353039373931393530663830353730363437313565656562653063366464643230343030633265613938663565653865373362366365623930324201014a0c0882c9dbd90610c0f087800258017001', '{}', true, '', false, true);
INSERT INTO flipdeck.migrations VALUES
	(11, '2027-01-01 01:36:15.882319+00');
INSERT INTO flipdeck.notable_games VALUES
	('ji43buzluu3d', 'closest', 2, 2),
	('ji43buzluu3d', 'longest', 2, 1),
	('ji43buzluu3d', 'best_round', 6, 2),
	('ji43buzluu3d', 'most_events', 39, 1),
	('ji43buzluu3d', 'fewest_events', 39, 1);
INSERT INTO flipdeck.pending_erasures VALUES
	('762ae40c-cc22-4206-bdf4-58bc25312902');
INSERT INTO flipdeck.player_links VALUES
	('qgu4uz6ckikx', 'g44xxnr5gsfp', 31);
INSERT INTO flipdeck.player_results VALUES
	('44d2hcutom5w', 'flip7', 1, 0),
	('ya4uigfnmn36', 'flip7', 1, 0),
	('g44xxnr5gsfp', 'flip7', 1, 0),
	('g44xxnr5gsfp', 'parley', 1, 0),
	('2oznivaf64rq', 'flip7', 2, 1),
	('kis6zbz7khlp', 'flip7', 2, 2);
INSERT INTO flipdeck.player_tables VALUES
	('4saha62ton4z', 'qgu4uz6ckikx', 1, 'flip7', 'finished'),
	('4saha62ton4z', '2oznivaf64rq', 1, 'flip7', 'finished'),
	('kw5epq2hnwus', 'kis6zbz7khlp', 18, 'flip7', 'finished'),
	('kw5epq2hnwus', '44d2hcutom5w', 18, 'flip7', 'finished'),
	('dmztkyghoxfq', 'kis6zbz7khlp', 22, 'flip7', 'finished'),
	('dmztkyghoxfq', '2oznivaf64rq', 22, 'flip7', 'finished'),
	('2p6qs5g3ua5t', 'g44xxnr5gsfp', 27, 'parley', 'playing'),
	('m43ddvh4jsyu', 'ya4uigfnmn36', 8, 'flip7', 'finished'),
	('m43ddvh4jsyu', 'kis6zbz7khlp', 8, 'flip7', 'finished'),
	('m43ddvh4jsyu', '2oznivaf64rq', 8, 'flip7', 'finished'),
	('alj4fqqlsjsn', 'g44xxnr5gsfp', 33, 'parley', 'finished'),
	('tje22yias2fm', 'kis6zbz7khlp', 45, 'parley', 'abandoned');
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
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 0),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 1),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 0),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 1),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 2),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 3),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 4),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 5),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 6),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 7),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 8),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 9),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 10),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 11),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 12),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 13),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 14),
	('live', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 15),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 0),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 1),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 2),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 3),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 4),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 5),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 6),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 7),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 8),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 9),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 10),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 11),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 12),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 13),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 14),
	('live', 'FLIPDECK_TABLES', 46, 492142645, NULL, 15),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 0),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 1),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 2),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 3),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 4),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 5),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 6),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 7),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 8),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 9),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 10),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 11),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 12),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 13),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 14),
	('profiles', 'FLIPDECK_PROFILES', 13, 206423297, NULL, 15),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 2),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 3),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 4),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 5),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 6),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 7),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 8),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 9),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 10),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 11),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 12),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 13),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 14),
	('arena', 'FLIPDECK_RUNS', 2, 1979294494, NULL, 15),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 0),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 1),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 2),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 3),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 4),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 5),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 6),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 7),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 8),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 9),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 10),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 11),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 12),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 13),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 14),
	('arena', 'FLIPDECK_ARENA', 3, 551099519, NULL, 15);
INSERT INTO flipdeck.profiles VALUES
	('kis6zbz7khlp', 'Bo', NULL, false, 'bo'),
	('2oznivaf64rq', 'Cy', NULL, false, 'cy'),
	('qgu4uz6ckikx', NULL, 'g44xxnr5gsfp', false, NULL),
	('g44xxnr5gsfp', 'Ada', NULL, false, 'ada'),
	('ya4uigfnmn36', 'Dee', NULL, true, 'dee'),
	('44d2hcutom5w', NULL, NULL, true, NULL);
INSERT INTO flipdeck.projections VALUES
	('arena', 2, 0),
	('live', 6, 0),
	('load', 3, 0),
	('profiles', 3, 0);
INSERT INTO flipdeck.rated_results VALUES
	('kw5epq2hnwus', 1, 21, 'flip7', '', 'kis6zbz7khlp', 0, true, 'kis6zbz7khlp', 27.635389493140497, 8.06590141354368, 1, 1),
	('kw5epq2hnwus', 2, 21, 'flip7', '', '44d2hcutom5w', 1, false, '44d2hcutom5w', 22.364610506859503, 8.06590141354368, 1, 0),
	('4saha62ton4z', 1, 7, 'flip7', 'spring', 'qgu4uz6ckikx', 1, false, 'qgu4uz6ckikx', 22.364610506859503, 8.06590141354368, 1, 0),
	('4saha62ton4z', 2, 7, 'flip7', 'spring', '2oznivaf64rq', 0, true, '2oznivaf64rq', 27.635389493140497, 8.06590141354368, 1, 1),
	('m43ddvh4jsyu', 1, 17, 'flip7', 'spring', 'ya4uigfnmn36', 2, false, 'ya4uigfnmn36', 19.96474544893784, 7.780797245243922, 1, 0),
	('m43ddvh4jsyu', 2, 17, 'flip7', 'spring', 'kis6zbz7khlp', 0, true, 'kis6zbz7khlp', 30.57416027706196, 7.780797245243922, 1, 1),
	('m43ddvh4jsyu', 3, 17, 'flip7', 'spring', '2oznivaf64rq', 1, false, '2oznivaf64rq', 27.130514295146977, 7.575581577609392, 2, 1);
INSERT INTO flipdeck.ratings VALUES
	('44d2hcutom5w', 'flip7', -1.8330937337715376, 22.364610506859503, 8.06590141354368, 1, 0),
	('kis6zbz7khlp', 'flip7', 3.437685252509457, 27.635389493140497, 8.06590141354368, 1, 1);
INSERT INTO flipdeck.run_periods VALUES
	('ji43buzluu3d', 500, 'a5q6eafe4lae', 3);
INSERT INTO flipdeck.run_totals VALUES
	('ji43buzluu3d', 3, 3, 117, 6, 763, '2026-12-31 23:25:57.388799+00');
INSERT INTO flipdeck.run_workers VALUES
	('ji43buzluu3d', 'a5q6eafe4lae');
INSERT INTO flipdeck.runs VALUES
	('ji43buzluu3d', 'parley', '{"fault": "none", "rounds": "2", "low_wins": "false"}', '{first,wildcard}', 3, 1, 'finished', '2026-12-31 23:25:56.836288+00');
INSERT INTO flipdeck.seat_wins VALUES
	('ji43buzluu3d', 1, 1),
	('ji43buzluu3d', 2, 2);
ALTER TABLE ONLY flipdeck.board_ratings
    ADD CONSTRAINT board_ratings_pkey PRIMARY KEY (player_id, game, board);
ALTER TABLE ONLY flipdeck.bot_events
    ADD CONSTRAINT bot_events_pkey PRIMARY KEY (run_id, bot, event);
ALTER TABLE ONLY flipdeck.bot_round_scores
    ADD CONSTRAINT bot_round_scores_pkey PRIMARY KEY (run_id, bot, score);
ALTER TABLE ONLY flipdeck.bot_shared_wins
    ADD CONSTRAINT bot_shared_wins_pkey PRIMARY KEY (run_id, bot, seats, winners);
ALTER TABLE ONLY flipdeck.bot_wins
    ADD CONSTRAINT bot_wins_pkey PRIMARY KEY (run_id, bot);
ALTER TABLE ONLY flipdeck.feed_index
    ADD CONSTRAINT feed_index_pkey PRIMARY KEY (key, first_sequence);
ALTER TABLE ONLY flipdeck.listed_people
    ADD CONSTRAINT listed_people_pkey PRIMARY KEY (table_id, person);
ALTER TABLE ONLY flipdeck.live_arrivals
    ADD CONSTRAINT live_arrivals_pkey PRIMARY KEY (table_id, seat, version);
ALTER TABLE ONLY flipdeck.live_events
    ADD CONSTRAINT live_events_pkey PRIMARY KEY (table_id, number);
ALTER TABLE ONLY flipdeck.live_progress
    ADD CONSTRAINT live_progress_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY flipdeck.live_results
    ADD CONSTRAINT live_results_pkey PRIMARY KEY (name, human, game);
ALTER TABLE ONLY flipdeck.live_seats
    ADD CONSTRAINT live_seats_pkey PRIMARY KEY (table_id, seat);
ALTER TABLE ONLY flipdeck.live_tables
    ADD CONSTRAINT live_tables_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY flipdeck.load_events
    ADD CONSTRAINT load_events_pkey PRIMARY KEY (table_id, number);
ALTER TABLE ONLY flipdeck.load_player_tables
    ADD CONSTRAINT load_player_tables_pkey PRIMARY KEY (table_id, player_id);
ALTER TABLE ONLY flipdeck.load_progress
    ADD CONSTRAINT load_progress_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY flipdeck.load_seats
    ADD CONSTRAINT load_seats_pkey PRIMARY KEY (table_id, seat);
ALTER TABLE ONLY flipdeck.load_tables
    ADD CONSTRAINT load_tables_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY flipdeck.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY flipdeck.notable_games
    ADD CONSTRAINT notable_games_pkey PRIMARY KEY (run_id, kind);
ALTER TABLE ONLY flipdeck.pending_erasures
    ADD CONSTRAINT pending_erasures_pkey PRIMARY KEY (id);
ALTER TABLE ONLY flipdeck.pending_ratings
    ADD CONSTRAINT pending_ratings_pkey PRIMARY KEY (sequence, seat);
ALTER TABLE ONLY flipdeck.player_links
    ADD CONSTRAINT player_links_pkey PRIMARY KEY (guest_id);
ALTER TABLE ONLY flipdeck.player_results
    ADD CONSTRAINT player_results_pkey PRIMARY KEY (player_id, game);
ALTER TABLE ONLY flipdeck.player_tables
    ADD CONSTRAINT player_tables_pkey PRIMARY KEY (table_id, player_id);
ALTER TABLE ONLY flipdeck.positions
    ADD CONSTRAINT positions_pkey PRIMARY KEY (projection, stream, shard);
ALTER TABLE ONLY flipdeck.profiles
    ADD CONSTRAINT profiles_pkey PRIMARY KEY (player_id);
ALTER TABLE ONLY flipdeck.projections
    ADD CONSTRAINT projections_pkey PRIMARY KEY (name);
ALTER TABLE ONLY flipdeck.rated_results
    ADD CONSTRAINT rated_results_pkey PRIMARY KEY (table_id, seat);
ALTER TABLE ONLY flipdeck.ratings
    ADD CONSTRAINT ratings_pkey PRIMARY KEY (player_id, game);
ALTER TABLE ONLY flipdeck.run_periods
    ADD CONSTRAINT run_periods_pkey PRIMARY KEY (run_id, start_ms, worker);
ALTER TABLE ONLY flipdeck.run_totals
    ADD CONSTRAINT run_totals_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY flipdeck.run_workers
    ADD CONSTRAINT run_workers_pkey PRIMARY KEY (run_id, worker);
ALTER TABLE ONLY flipdeck.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY flipdeck.seat_wins
    ADD CONSTRAINT seat_wins_pkey PRIMARY KEY (run_id, seat);
CREATE INDEX board_ratings_ranked ON flipdeck.board_ratings USING btree (game, board, rating, player_id);
CREATE INDEX feed_index_ends ON flipdeck.feed_index USING btree (key, last_sequence);
CREATE INDEX listed_people_latest ON flipdeck.listed_people USING btree (person, phase, sequence);
CREATE INDEX listed_people_latest_by_game ON flipdeck.listed_people USING btree (person, game, phase, sequence);
CREATE INDEX live_events_times ON flipdeck.live_events USING brin ("time") WITH (autosummarize='on');
CREATE INDEX live_events_types ON flipdeck.live_events USING btree (type, "time") WHERE (type <> 'choice_asked'::text);
CREATE INDEX live_results_folded_names ON flipdeck.live_results USING btree (folded_name);
CREATE INDEX live_results_ranked ON flipdeck.live_results USING btree (human, wins DESC, seats, name COLLATE "C", game);
CREATE INDEX live_results_ranked_by_game ON flipdeck.live_results USING btree (game, human, wins DESC, seats, name COLLATE "C");
CREATE INDEX live_seats_people ON flipdeck.live_seats USING btree (name) WHERE human;
CREATE INDEX live_tables_listed ON flipdeck.live_tables USING btree (phase, sequence) WHERE listed;
CREATE INDEX live_tables_listed_by_game ON flipdeck.live_tables USING btree (game, phase, sequence) WHERE listed;
CREATE INDEX live_tables_open ON flipdeck.live_tables USING btree (sequence) WHERE (phase = ANY (ARRAY['lobby'::text, 'playing'::text]));
CREATE INDEX load_events_time_idx ON flipdeck.load_events USING brin ("time") WITH (autosummarize='on');
CREATE INDEX load_events_type_time_idx ON flipdeck.load_events USING btree (type, "time") WHERE (type <> 'choice_asked'::text);
CREATE INDEX load_player_tables_player_id_game_phase_sequence_idx ON flipdeck.load_player_tables USING btree (player_id, game, phase, sequence);
CREATE INDEX load_player_tables_player_id_phase_sequence_idx ON flipdeck.load_player_tables USING btree (player_id, phase, sequence);
CREATE INDEX load_seats_name_idx ON flipdeck.load_seats USING btree (name) WHERE human;
CREATE INDEX load_tables_game_phase_sequence_idx ON flipdeck.load_tables USING btree (game, phase, sequence) WHERE listed;
CREATE INDEX load_tables_phase_sequence_idx ON flipdeck.load_tables USING btree (phase, sequence) WHERE listed;
CREATE INDEX load_tables_sequence_idx ON flipdeck.load_tables USING btree (sequence) WHERE (phase = ANY (ARRAY['lobby'::text, 'playing'::text]));
CREATE INDEX player_links_by_account ON flipdeck.player_links USING btree (account_id);
CREATE INDEX player_results_ranked ON flipdeck.player_results USING btree (wins DESC, games, game, player_id);
CREATE INDEX player_results_ranked_by_game ON flipdeck.player_results USING btree (game, wins DESC, games, player_id);
CREATE INDEX player_tables_latest ON flipdeck.player_tables USING btree (player_id, phase, sequence);
CREATE INDEX player_tables_latest_by_game ON flipdeck.player_tables USING btree (player_id, game, phase, sequence);
CREATE INDEX profiles_folded_names ON flipdeck.profiles USING btree (folded_name, player_id);
CREATE INDEX profiles_hidden ON flipdeck.profiles USING btree (player_id) WHERE hidden;
CREATE INDEX rated_results_by_owner ON flipdeck.rated_results USING btree (owner_id, game, board, sequence);
CREATE INDEX rated_results_in_order ON flipdeck.rated_results USING btree (((- sequence)));
CREATE INDEX ratings_ranked ON flipdeck.ratings USING btree (game, rating, player_id);
