"""What every service needs: settings, gRPC serving, tokens, logs and a graceful stop."""
