"""A table that a test leaves open has timers, and in the end bots play its game out, on the shared stack."""

import asyncio

from flipdeck.eventlog.connection import Log, connected
from flipdeck.eventlog.nats.client import ReconnectingClient
from flipdeck.runtime.settings import Settings
from flipdeck.v1.support_service_pb2 import CancelAnyTableRequest
from flipdeck.v1.support_service_pb2_grpc import SupportServiceStub
from flipdeck.wire.channels import open_channel


async def cancel_open_tables(stack):
    settings = Settings(nats_url=stack.nats)
    async with connected(ReconnectingClient(), settings) as client, open_channel(stack.table) as channel:
        log, support = Log(client, settings), SupportServiceStub(channel)
        await log.secret.refresh()
        calls = [
            support.CancelAnyTable(CancelAnyTableRequest(table_id=table_id), metadata=log.secret.metadata)
            for table_id in await log.alarms.table_ids()
        ]
        # An alarm outlasts its table by a few seconds, and a game that is over cannot be cancelled.
        await asyncio.gather(*calls, return_exceptions=True)
