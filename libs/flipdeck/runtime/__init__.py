"""What every service needs: settings, gRPC serving, tokens, retries, telemetry and a graceful stop."""
