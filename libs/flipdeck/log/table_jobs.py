"""What open tables wait for: each has one alarm, and a seat job while it is a bot's turn."""

from contextlib import suppress

from nats.aio.client import Client

from flipdeck.errors import Conflict
from flipdeck.log.queue import Queue, work_queue
from flipdeck.log.stream import Stream
from flipdeck.v1.log_pb2 import SeatJob

_LONGEST_SLEEP_SECONDS = 10.0


class Alarms:
    def __init__(self, client: Client) -> None:
        self.stream = Stream(client, "FLIPDECK_ALARMS")
        self.queue = Queue(self.stream, "timekeepers")

    async def create(self, replicas: int) -> None:
        await self.stream.create(work_queue(self.stream.name, "flipdeck.job.alarm.*", replicas))

    async def set(self, table_id: str, turn_seconds: float) -> None:
        """Always adds one: a second does no harm, and an old one may be about to be dropped."""
        # It holds how long it may sleep: no longer than a turn, so that it wakes before any new deadline.
        longest_sleep = min(turn_seconds, _LONGEST_SLEEP_SECONDS)
        await self.stream.append(f"flipdeck.job.alarm.{table_id}", str(longest_sleep).encode(), after=None)

    async def count(self) -> int:
        return (await self.stream.usage()).messages


class SeatJobs:
    def __init__(self, client: Client) -> None:
        self.stream = Stream(client, "FLIPDECK_SEAT_JOBS")
        self.queue = Queue(self.stream, "bots")

    async def create(self, replicas: int) -> None:
        await self.stream.create(work_queue(self.stream.name, "flipdeck.job.seat.>", replicas))

    async def put(self, job: SeatJob, version: int) -> None:
        with suppress(Conflict):
            subject = f"flipdeck.job.seat.{job.table_id}.{version}"
            await self.stream.append(subject, job.SerializeToString(), after=0)
