-- Where the guests of load tests sit, apart from real players.
CREATE TABLE load_player_tables (LIKE player_tables INCLUDING ALL);
