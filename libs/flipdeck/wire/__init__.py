"""Between the engine's values and the API's messages."""
