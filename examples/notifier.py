"""Says whose turn it is, at every table. Run: python examples/notifier.py HOST:PORT CURSOR_FILE

The first run begins from now. A later one goes on from the cursor in the file, so it misses no turn.
"""

import os
import sys
from pathlib import Path

from flipdeck.client import Client

server, saved = sys.argv[1], Path(sys.argv[2])
cursor = saved.read_text("utf-8-sig").strip() if saved.exists() else ""

# With the backend key, it hears of private tables too.
with Client(server, backend_key=os.environ.get("FLIPDECK_BACKEND_KEY") or None) as client:
    for batch in client.event_batches(cursor, from_now=not cursor, event_types="choice_asked"):
        for message in batch.messages:
            if message.turn and message.turn not in message.bot_seats:
                who = message.player_ids[message.turn - 1] or f"seat {message.turn}"
                print(f"Your turn, {who}, at {message.table_id} (version {message.version}).", flush=True)
        # Saved after the work and in one step, so a crash can repeat a batch but never lose one.
        draft = saved.with_name(saved.name + ".new")
        draft.write_text(batch.cursor)
        draft.replace(saved)
