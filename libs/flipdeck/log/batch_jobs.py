"""The batches that wait to be played. They all derive from the runs, so this queue needs no backup."""

from nats.aio.client import Client

from flipdeck.log.queue import Job, Queue, work_queue
from flipdeck.log.stream import Stream

SHARED = "shared"


def batch_of(job: Job) -> tuple[str, int]:
    """The run's id and the batch's index."""
    return job.key[-2], int(job.key[-1])


class BatchJobs:
    def __init__(self, client: Client) -> None:
        self.stream = Stream(client, "FLIPDECK_BATCH_JOBS")

    async def create(self, replicas: int) -> None:
        await self.stream.create(work_queue(self.stream.name, "flipdeck.job.batch.>", replicas))

    def queue(self, name: str = SHARED) -> Queue:
        return Queue(self.stream, name, f"flipdeck.job.batch.{name}.>")

    async def put(self, run_id: str, index: int, *, once: bool = False, note: bytes = b"") -> None:
        """With `once`, a worker that died just after doing this does not make the job twice."""
        subject = f"flipdeck.job.batch.{SHARED}.{run_id}.{index}"
        await self.stream.append(subject, note, after=None, once=subject if once else "")

    async def any_for(self, run_id: str) -> bool:
        return bool(await self.stream.subjects(f"flipdeck.job.batch.*.{run_id}.*"))
