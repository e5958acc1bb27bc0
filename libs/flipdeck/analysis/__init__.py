"""For analysts: games as tables in a Parquet or CSV file, and a bot's habits over many games."""
