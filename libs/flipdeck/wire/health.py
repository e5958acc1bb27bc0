"""What Flipdeck adds to the gRPC health protocol. `flipdeck.runtime.health` says what they mean."""

READINESS = "readiness"
LIVENESS = "liveness"
# In the trailing metadata of a Check: one sentence of UTF-8 for each part that is failing.
CAUSE_KEY = "flipdeck-cause-bin"
