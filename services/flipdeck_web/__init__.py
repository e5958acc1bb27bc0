"""The site, and JSON over the gRPC API. It has no rules and no storage of its own."""
