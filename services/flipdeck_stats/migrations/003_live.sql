-- What seldom changes about a live table. It is written only when its seats or its phase do.
CREATE TABLE live_tables (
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
    end_time timestamptz
) WITH (fillfactor = 90);
CREATE INDEX live_tables_listed ON live_tables (phase, sequence) WHERE listed;

-- What every move changes. With no index on those columns and room in each page, an update touches no index.
CREATE TABLE live_states (
    table_id text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL,
    events integer NOT NULL,
    update_time timestamptz NOT NULL,
    -- A list for each round, with a score for each seat.
    score_sheet jsonb NOT NULL,
    -- One flipdeck.v1.Commit that makes the whole table again.
    state bytea NOT NULL
) WITH (fillfactor = 70, toast_tuple_target = 8160);

CREATE TABLE live_seats (
    table_id text COLLATE "C" NOT NULL,
    seat integer NOT NULL,
    name text NOT NULL,
    human boolean NOT NULL,
    -- The bot that plays the seat, which for a person is a stand-in.
    bot text,
    -- Both are null until the game is finished.
    total integer,
    won boolean,
    PRIMARY KEY (table_id, seat)
) WITH (fillfactor = 90);
CREATE INDEX live_seats_people ON live_seats (name) WHERE human;

CREATE TABLE live_results (
    name text NOT NULL,
    human boolean NOT NULL,
    game text NOT NULL,
    games bigint NOT NULL,
    seats bigint NOT NULL,
    wins bigint NOT NULL,
    PRIMARY KEY (name, human, game)
) WITH (fillfactor = 90);
