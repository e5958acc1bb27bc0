-- An older replica that is projecting knows nothing of players. Once disconnected, it refuses this schema.
SELECT pg_terminate_backend(pid, 5000) FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND classid = 7001 AND datname = current_database() AND usename = current_user;

-- A player's seat has their id, and an empty name.
ALTER TABLE live_seats ADD COLUMN player_id text COLLATE "C";
ALTER TABLE load_seats ADD COLUMN player_id text COLLATE "C";

-- The only place in Postgres for a player's name.
CREATE TABLE profiles (
    player_id text COLLATE "C" PRIMARY KEY,
    -- Null once the player has been forgotten.
    name text
);
CREATE INDEX profiles_names ON profiles (name);

-- Where each player has a seat, with all that is needed to page through their tables.
CREATE TABLE player_tables (
    table_id text COLLATE "C" NOT NULL,
    player_id text COLLATE "C" NOT NULL,
    sequence bigint NOT NULL,
    game text NOT NULL,
    phase text NOT NULL,
    PRIMARY KEY (table_id, player_id)
);
CREATE INDEX player_tables_latest ON player_tables (player_id, phase, sequence);

-- What live_results is for typed names and bots.
CREATE TABLE player_results (
    player_id text COLLATE "C" NOT NULL,
    game text NOT NULL,
    games bigint NOT NULL,
    wins bigint NOT NULL,
    PRIMARY KEY (player_id, game)
) WITH (fillfactor = 90);

-- Rated games that have ended, and wait for their turn to change the ratings. Usually empty.
CREATE TABLE pending_ratings (
    -- Of the commit that ended the game.
    sequence bigint NOT NULL,
    seat integer NOT NULL,
    game text NOT NULL,
    player_id text COLLATE "C" NOT NULL,
    -- How many of the table's players did better.
    place integer NOT NULL,
    won boolean NOT NULL,
    PRIMARY KEY (sequence, seat)
);

CREATE TABLE ratings (
    player_id text COLLATE "C" NOT NULL,
    game text NOT NULL,
    rating float8 NOT NULL,
    mu float8 NOT NULL,
    sigma float8 NOT NULL,
    rated_games integer NOT NULL,
    rated_wins integer NOT NULL,
    PRIMARY KEY (player_id, game)
);
CREATE INDEX ratings_ranked ON ratings (game, rating, player_id);
