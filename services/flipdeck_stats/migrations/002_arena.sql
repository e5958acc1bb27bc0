-- A deleted run keeps its row here, so that a late batch cannot bring its results back.
CREATE TABLE runs (
    run_id text PRIMARY KEY,
    game text NOT NULL,
    rules jsonb NOT NULL,
    bots text[] NOT NULL,
    games bigint NOT NULL,
    seed numeric(20) NOT NULL,
    state text NOT NULL,
    start_time timestamptz NOT NULL
);

CREATE TABLE run_totals (
    run_id text PRIMARY KEY,
    batches bigint NOT NULL,
    games bigint NOT NULL,
    events bigint NOT NULL,
    rounds bigint NOT NULL,
    log_bytes bigint NOT NULL,
    last_played timestamptz NOT NULL
);

CREATE TABLE run_workers (
    run_id text NOT NULL,
    worker text NOT NULL,
    PRIMARY KEY (run_id, worker)
);

CREATE TABLE seat_wins (
    run_id text NOT NULL,
    seat integer NOT NULL,
    wins bigint NOT NULL,
    PRIMARY KEY (run_id, seat)
);

CREATE TABLE bot_wins (
    run_id text NOT NULL,
    bot text NOT NULL,
    wins bigint NOT NULL,
    -- The sum over games of the square of its wins in that game, which gives the variance.
    wins_squared bigint NOT NULL,
    PRIMARY KEY (run_id, bot)
);

-- An event of the whole table, such as the end of a round, counts for the bot at seat 1.
CREATE TABLE bot_events (
    run_id text NOT NULL,
    bot text NOT NULL,
    event text NOT NULL,
    events bigint NOT NULL,
    PRIMARY KEY (run_id, bot, event)
);

CREATE TABLE bot_round_scores (
    run_id text NOT NULL,
    bot text NOT NULL,
    score integer NOT NULL,
    rounds bigint NOT NULL,
    PRIMARY KEY (run_id, bot, score)
);

CREATE TABLE notable_games (
    run_id text NOT NULL,
    kind text NOT NULL,
    value bigint NOT NULL,
    game bigint NOT NULL,
    PRIMARY KEY (run_id, kind)
);
