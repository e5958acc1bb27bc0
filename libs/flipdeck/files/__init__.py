"""The files that users give us, and those that we write for them."""
