"""What servers and clients share of gRPC: protobuf conversion, status codes, channels and TLS."""
