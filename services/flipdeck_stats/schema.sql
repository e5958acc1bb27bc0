-- The whole schema. After you change a table here, raise the `version` of the projection that writes it.
-- `stats` then empties that projection's tables, alters them to match, and fills them again from the log.
-- Every statement runs at each such upgrade, so it must be safe to repeat.

-- The version of each projection that wrote these rows.
CREATE TABLE IF NOT EXISTS projections (
    name text PRIMARY KEY,
    version integer NOT NULL,
    -- How far the version before had read. Until this one has too, its answers would be incomplete. Then 0.
    refill_to bigint NOT NULL
);

-- How far each projection has read each shard of its streams. It moves in the same transaction as the rows.
CREATE TABLE IF NOT EXISTS positions (
    projection text NOT NULL,
    stream text NOT NULL,
    sequence bigint NOT NULL,
    checksum bigint,
    -- Why the next entry cannot be read, while that is so.
    failure text,
    shard integer NOT NULL,
    PRIMARY KEY (projection, stream, shard)
);

-- Where the log's streams ended a moment ago, as JSON. It shows if the log goes back in time.
CREATE TABLE IF NOT EXISTS watermarks (
    is_only_row boolean PRIMARY KEY,
    marks text NOT NULL
);


-- The projection "arena".

-- A deleted run keeps its row here, so that a late batch cannot bring its results back.
CREATE TABLE IF NOT EXISTS runs (
    run_id text PRIMARY KEY,
    game text NOT NULL,
    rules jsonb NOT NULL,
    bots text[] NOT NULL,
    games bigint NOT NULL,
    seed numeric(20) NOT NULL,
    state text NOT NULL,
    start_time timestamptz NOT NULL
);

CREATE TABLE IF NOT EXISTS run_totals (
    run_id text PRIMARY KEY,
    batches bigint NOT NULL,
    games bigint NOT NULL,
    events bigint NOT NULL,
    rounds bigint NOT NULL,
    log_bytes bigint NOT NULL,
    last_played timestamptz NOT NULL
);

CREATE TABLE IF NOT EXISTS run_workers (
    run_id text NOT NULL,
    worker text NOT NULL,
    PRIMARY KEY (run_id, worker)
);

-- The games that a worker played in one period of a run. Periods get longer as the run goes on.
CREATE TABLE IF NOT EXISTS run_periods (
    run_id text NOT NULL,
    -- Since the run's start.
    start_ms bigint NOT NULL,
    worker text NOT NULL,
    games bigint NOT NULL,
    PRIMARY KEY (run_id, start_ms, worker)
);

CREATE TABLE IF NOT EXISTS seat_wins (
    run_id text NOT NULL,
    seat integer NOT NULL,
    wins bigint NOT NULL,
    PRIMARY KEY (run_id, seat)
);

CREATE TABLE IF NOT EXISTS bot_wins (
    run_id text NOT NULL,
    bot text NOT NULL,
    wins bigint NOT NULL,
    -- The sum over games of the square of its wins in that game, which gives the variance.
    wins_squared bigint NOT NULL,
    PRIMARY KEY (run_id, bot)
);

-- An event of the whole table, such as the end of a round, counts for the bot at seat 1.
-- In a game from a package, its `bot` is empty instead.
CREATE TABLE IF NOT EXISTS bot_events (
    run_id text NOT NULL,
    bot text NOT NULL,
    event text NOT NULL,
    events bigint NOT NULL,
    PRIMARY KEY (run_id, bot, event)
);

CREATE TABLE IF NOT EXISTS bot_round_scores (
    run_id text NOT NULL,
    bot text NOT NULL,
    score integer NOT NULL,
    rounds bigint NOT NULL,
    PRIMARY KEY (run_id, bot, score)
);

CREATE TABLE IF NOT EXISTS notable_games (
    run_id text NOT NULL,
    kind text NOT NULL,
    value bigint NOT NULL,
    game bigint NOT NULL,
    PRIMARY KEY (run_id, kind)
);

-- The games that had `winners` winning seats, two or more, of which the bot had `seats`.
CREATE TABLE IF NOT EXISTS bot_shared_wins (
    run_id text NOT NULL,
    bot text NOT NULL,
    seats integer NOT NULL,
    winners integer NOT NULL,
    games bigint NOT NULL,
    PRIMARY KEY (run_id, bot, seats, winners)
);


-- The projection "live".

-- What seldom changes about a live table. It is written only when its seats or its phase do.
CREATE TABLE IF NOT EXISTS live_tables (
    table_id text COLLATE "C" PRIMARY KEY,
    -- Of its first commit in the log, which orders the lists.
    sequence bigint NOT NULL,
    game text NOT NULL,
    rules jsonb NOT NULL,
    seats integer NOT NULL,
    phase text NOT NULL,
    -- It may appear in the lobby and the history.
    listed boolean NOT NULL,
    -- It counts in the results, once it is finished.
    counted boolean NOT NULL,
    seed_hash text NOT NULL,
    create_time timestamptz NOT NULL,
    end_time timestamptz,
    -- A flipdeck.v1.Table with no scores and no players' names, for lists.
    summary bytea,
    labels jsonb NOT NULL,
    -- It has started as a rated game, which counts on this board: '' is the usual one.
    rated boolean NOT NULL,
    board text NOT NULL,
    -- Resignations ended it early.
    forfeited boolean NOT NULL,
    -- An operator has taken its result back.
    voided boolean NOT NULL
) WITH (fillfactor = 90);
CREATE INDEX IF NOT EXISTS live_tables_open ON live_tables (sequence) WHERE phase IN ('lobby', 'playing');
CREATE INDEX IF NOT EXISTS live_tables_listed ON live_tables (phase, sequence) WHERE listed;
CREATE INDEX IF NOT EXISTS live_tables_listed_by_game ON live_tables (game, phase, sequence) WHERE listed;

-- What every move changes. With no index on those columns and room in each page, an update touches no index.
CREATE TABLE IF NOT EXISTS live_progress (
    table_id text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    events integer NOT NULL,
    update_time timestamptz NOT NULL,
    -- A list for each round, with a score for each seat.
    score_sheet jsonb NOT NULL,
    -- One flipdeck.v1.Commit that makes the whole table again. Null until the table closes.
    state bytea,
    turn integer,
    deadline timestamptz,
    -- Not jsonb, which takes longer to write than all the rest of the row. Null for a game from a package.
    view json
) WITH (fillfactor = 70, toast_tuple_target = 8160);
CREATE OR REPLACE VIEW live_states AS
SELECT table_id, version, events, update_time, score_sheet, state, turn, deadline, view::jsonb FROM live_progress;

CREATE TABLE IF NOT EXISTS live_seats (
    table_id text COLLATE "C" NOT NULL,
    seat integer NOT NULL,
    name text NOT NULL,
    human boolean NOT NULL,
    -- The bot that plays the seat, which for a person is a stand-in.
    bot text,
    -- Both are null until the game is finished.
    total integer,
    won boolean,
    -- A player's seat has their id, and an empty name.
    player_id text COLLATE "C",
    PRIMARY KEY (table_id, seat)
) WITH (fillfactor = 90);
CREATE INDEX IF NOT EXISTS live_seats_people ON live_seats (name) WHERE human;

-- Somebody got a seat, at the deal or later. Read it through `live_occupants`.
CREATE TABLE IF NOT EXISTS live_arrivals (
    table_id text COLLATE "C" NOT NULL,
    seat integer NOT NULL,
    version integer NOT NULL,
    first_event integer NOT NULL,
    -- The first that was still to be scored.
    first_round integer NOT NULL,
    -- As in live_seats.
    name text NOT NULL,
    human boolean NOT NULL,
    player_id text COLLATE "C",
    PRIMARY KEY (table_id, seat, version)
);

CREATE TABLE IF NOT EXISTS live_results (
    name text NOT NULL,
    human boolean NOT NULL,
    game text NOT NULL,
    games bigint NOT NULL,
    seats bigint NOT NULL,
    wins bigint NOT NULL,
    -- The name without its case, to search by.
    folded_name text COLLATE "C" NOT NULL,
    PRIMARY KEY (name, human, game)
) WITH (fillfactor = 90);
CREATE INDEX IF NOT EXISTS live_results_folded_names ON live_results (folded_name);
CREATE INDEX IF NOT EXISTS live_results_ranked ON live_results (human, wins DESC, seats, name COLLATE "C", game);
CREATE INDEX IF NOT EXISTS live_results_ranked_by_game ON live_results (game, human, wins DESC, seats, name COLLATE "C");

-- An event as a spectator was shown it when it happened. Rows are never changed.
CREATE TABLE IF NOT EXISTS live_events (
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
    -- In a game from a package, the event's own fields, but for `seat` and `card`.
    fields jsonb,
    PRIMARY KEY (table_id, number)
);
CREATE INDEX IF NOT EXISTS live_events_times ON live_events USING brin (time) WITH (autosummarize = on);
-- A third of all events are choices, which an index would not help to find.
CREATE INDEX IF NOT EXISTS live_events_types ON live_events (type, time) WHERE type <> 'choice_asked';

-- Where each player has a seat, with all that is needed to page through their tables.
CREATE TABLE IF NOT EXISTS player_tables (
    table_id text COLLATE "C" NOT NULL,
    player_id text COLLATE "C" NOT NULL,
    sequence bigint NOT NULL,
    game text NOT NULL,
    phase text NOT NULL,
    PRIMARY KEY (table_id, player_id)
);
CREATE INDEX IF NOT EXISTS player_tables_latest ON player_tables (player_id, phase, sequence);
CREATE INDEX IF NOT EXISTS player_tables_latest_by_game ON player_tables (player_id, game, phase, sequence);

-- The same for everybody at a public table, to search by name.
CREATE TABLE IF NOT EXISTS listed_people (
    table_id text COLLATE "C" NOT NULL,
    -- "player ID", or "name NAME" for a typed name, without its case.
    person text COLLATE "C" NOT NULL,
    sequence bigint NOT NULL,
    game text NOT NULL,
    phase text NOT NULL,
    PRIMARY KEY (table_id, person)
);
CREATE INDEX IF NOT EXISTS listed_people_latest ON listed_people (person, phase, sequence);
CREATE INDEX IF NOT EXISTS listed_people_latest_by_game ON listed_people (person, game, phase, sequence);

-- Which tables a filter of the feed can match, and where in the log they lie. See feed/index.py.
CREATE TABLE IF NOT EXISTS feed_index (
    key text COLLATE "C" NOT NULL,
    first_sequence bigint NOT NULL,
    -- The largest bigint, while the table is open.
    last_sequence bigint NOT NULL,
    table_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (key, first_sequence)
);
CREATE INDEX IF NOT EXISTS feed_index_ends ON feed_index (key, last_sequence);

-- What live_results is for typed names and bots.
CREATE TABLE IF NOT EXISTS player_results (
    player_id text COLLATE "C" NOT NULL,
    game text NOT NULL,
    games bigint NOT NULL,
    wins bigint NOT NULL,
    PRIMARY KEY (player_id, game)
) WITH (fillfactor = 90);
CREATE INDEX IF NOT EXISTS player_results_ranked ON player_results (wins DESC, games, game, player_id);
CREATE INDEX IF NOT EXISTS player_results_ranked_by_game ON player_results (game, wins DESC, games, player_id);

-- Rated games that have ended, and wait for their turn to change the ratings. Usually empty.
CREATE TABLE IF NOT EXISTS pending_ratings (
    -- Of the commit that ended the game.
    sequence bigint NOT NULL,
    seat integer NOT NULL,
    game text NOT NULL,
    player_id text COLLATE "C" NOT NULL,
    -- How many of the table's players did better.
    place integer NOT NULL,
    won boolean NOT NULL,
    table_id text COLLATE "C" NOT NULL,
    board text COLLATE "C" NOT NULL,
    PRIMARY KEY (sequence, seat)
);

-- Voids and links that the ratings have yet to follow. The transaction that adds one also takes it.
CREATE TABLE IF NOT EXISTS pending_corrections (
    -- 'void', with a table's id; or 'link', with a guest's.
    kind text NOT NULL,
    id text COLLATE "C" NOT NULL
);

-- Each seat of each game that has been rated, with the skill that it led to. See players/ratings.py.
CREATE TABLE IF NOT EXISTS rated_results (
    table_id text COLLATE "C" NOT NULL,
    seat integer NOT NULL,
    sequence bigint NOT NULL,
    game text NOT NULL,
    board text COLLATE "C" NOT NULL,
    player_id text COLLATE "C" NOT NULL,
    place integer NOT NULL,
    won boolean NOT NULL,
    -- Whose skill this is: the player's, or that of the account that had taken over their rating by then.
    owner_id text COLLATE "C" NOT NULL,
    mu float8 NOT NULL,
    sigma float8 NOT NULL,
    rated_games integer NOT NULL,
    rated_wins integer NOT NULL,
    PRIMARY KEY (table_id, seat)
);
CREATE INDEX IF NOT EXISTS rated_results_by_owner ON rated_results (owner_id, game, board, sequence);
-- Negated, or the planner might look for an owner's latest game by reading everybody's backwards.
CREATE INDEX IF NOT EXISTS rated_results_in_order ON rated_results ((-sequence));

-- Each game's main board.
CREATE TABLE IF NOT EXISTS ratings (
    player_id text COLLATE "C" NOT NULL,
    game text NOT NULL,
    rating float8 NOT NULL,
    mu float8 NOT NULL,
    sigma float8 NOT NULL,
    rated_games integer NOT NULL,
    rated_wins integer NOT NULL,
    PRIMARY KEY (player_id, game)
);
CREATE INDEX IF NOT EXISTS ratings_ranked ON ratings (game, rating, player_id);

-- The boards that have a name.
CREATE TABLE IF NOT EXISTS board_ratings (
    player_id text COLLATE "C" NOT NULL,
    game text NOT NULL,
    board text COLLATE "C" NOT NULL,
    rating float8 NOT NULL,
    mu float8 NOT NULL,
    sigma float8 NOT NULL,
    rated_games integer NOT NULL,
    rated_wins integer NOT NULL,
    PRIMARY KEY (player_id, game, board)
);
CREATE INDEX IF NOT EXISTS board_ratings_ranked ON board_ratings (game, board, rating, player_id);

-- Guests who have become part of an account.
CREATE TABLE IF NOT EXISTS player_links (
    guest_id text COLLATE "C" PRIMARY KEY,
    account_id text COLLATE "C" NOT NULL,
    -- The sequence of the tables' log at that time.
    merged_after bigint NOT NULL
);
CREATE INDEX IF NOT EXISTS player_links_by_account ON player_links (account_id);


-- The projection "profiles".

-- The only place in Postgres for a player's name.
CREATE TABLE IF NOT EXISTS profiles (
    player_id text COLLATE "C" PRIMARY KEY,
    -- Null once the player has been forgotten, or has become part of an account.
    name text,
    -- That account.
    merged_into text COLLATE "C",
    -- Banned or forgotten, and so on no leaderboard. Never a linked guest, who has no rating to hide.
    hidden boolean NOT NULL DEFAULT false,
    -- The name without its case, to search by.
    folded_name text COLLATE "C"
);
CREATE INDEX IF NOT EXISTS profiles_hidden ON profiles (player_id) WHERE hidden;
CREATE INDEX IF NOT EXISTS profiles_folded_names ON profiles (folded_name, player_id);
-- Statistics would copy names into pg_statistic.
ALTER TABLE profiles ALTER name SET STATISTICS 0, ALTER folded_name SET STATISTICS 0;

-- While it has a row, erased names may still be in the files of `profiles`. See players/scrubbing.py.
CREATE TABLE IF NOT EXISTS pending_erasures (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid()
);


-- Views that say whose each event and score is. They use their reader's rights, so row security holds.

CREATE OR REPLACE VIEW live_occupants WITH (security_invoker = true) AS
SELECT table_id, seat, version, first_event, first_round,
    coalesce(accounts.name, profiles.name, nullif(arrivals.name, ''), 'Former player') AS name,
    human, coalesce(profiles.merged_into, arrivals.player_id) AS player_id
FROM live_arrivals AS arrivals
LEFT JOIN profiles ON profiles.player_id = arrivals.player_id
LEFT JOIN profiles AS accounts ON accounts.player_id = profiles.merged_into;

CREATE OR REPLACE VIEW named_events WITH (security_invoker = true) AS
SELECT table_id, number, version, time, round, type, seat, who.name, who.human, who.player_id,
    card, target, decision, count, scores, winners, other_seat, other_card, pile, fields
FROM live_events AS events LEFT JOIN LATERAL (
    SELECT name, human, player_id FROM live_occupants
    WHERE table_id = events.table_id AND seat = events.seat AND first_event <= events.number
    ORDER BY version DESC LIMIT 1
) AS who ON true;

CREATE OR REPLACE VIEW named_rounds WITH (security_invoker = true) AS
SELECT table_id, round::integer, seat::integer, who.name, who.human, who.player_id, score::integer
FROM live_progress AS progress
CROSS JOIN jsonb_array_elements(score_sheet) WITH ORDINALITY AS sheet (scores, round)
CROSS JOIN jsonb_array_elements(scores) WITH ORDINALITY AS line (score, seat)
LEFT JOIN LATERAL (
    SELECT name, human, player_id FROM live_occupants
    WHERE table_id = progress.table_id AND seat = line.seat AND first_round <= sheet.round
    ORDER BY version DESC LIMIT 1
) AS who ON true;


-- The projection "load": the same rows as real tables have, kept apart. Load tests have no results.

CREATE TABLE IF NOT EXISTS load_tables (LIKE live_tables INCLUDING ALL) WITH (fillfactor = 90);
CREATE TABLE IF NOT EXISTS load_progress (LIKE live_progress INCLUDING ALL) WITH (fillfactor = 70, toast_tuple_target = 8160);
CREATE TABLE IF NOT EXISTS load_seats (LIKE live_seats INCLUDING ALL) WITH (fillfactor = 90);
CREATE TABLE IF NOT EXISTS load_events (LIKE live_events INCLUDING ALL);
CREATE TABLE IF NOT EXISTS load_player_tables (LIKE player_tables INCLUDING ALL);
CREATE OR REPLACE VIEW load_states AS
SELECT table_id, version, events, update_time, score_sheet, state, turn, deadline, view::jsonb FROM load_progress;


-- Releases 1.0 and 1.1 would write rows of their own form. They refuse a database with a number above 10 here.
CREATE TABLE IF NOT EXISTS migrations (version integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
INSERT INTO migrations VALUES (11) ON CONFLICT DO NOTHING;

-- What we no longer use must be named, since any other column or index may be a user's own.
DROP INDEX IF EXISTS live_tables_unfilled;
DROP INDEX IF EXISTS profiles_names;
ALTER TABLE live_tables DROP COLUMN IF EXISTS state_changes;
ALTER TABLE load_tables DROP COLUMN IF EXISTS state_changes;
ALTER TABLE live_progress DROP COLUMN IF EXISTS state_head;
ALTER TABLE load_progress DROP COLUMN IF EXISTS state_head;
ALTER TABLE live_events DROP COLUMN IF EXISTS packed;
ALTER TABLE load_events DROP COLUMN IF EXISTS packed;
