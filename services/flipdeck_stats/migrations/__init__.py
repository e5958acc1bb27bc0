"""The numbered steps of the schema. One that has been released never changes."""
