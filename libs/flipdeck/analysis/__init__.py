"""Games as tables for analysts: a row for each decision, round or event, in a Parquet or CSV file."""
