"""The bot service: plays arena runs, bots' seats at live tables and load tests, and gives advice."""
