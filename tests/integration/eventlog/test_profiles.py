"""Erasure, judged by NATS's own files, and the move from release 1.1's bucket."""

import asyncio
import io
import random
from dataclasses import replace

import pytest

from flipdeck.errors import Unavailable
from flipdeck.eventlog.backup.file_format import read_records
from flipdeck.eventlog.backup.restoring import Backup
from flipdeck.eventlog.backup.writing import back_up
from flipdeck.eventlog.connection import connect
from flipdeck.eventlog.nats.stream import Stream, permanent
from flipdeck.runtime.tasks import running
from flipdeck.v1.log_pb2 import ProfileRecord
from tests import ROOT
from tests.support import eventually_async
from tests.support.searching import files_with

KEY = "$KV.FLIPDECK_PROFILES."
BUCKET = replace(
    permanent("KV_FLIPDECK_PROFILES", f"{KEY}>", 1, purgeable=True),
    max_msgs_per_subject=1,
    allow_rollup_hdrs=True,
)


async def named(log, credential_hash, name):
    player_id = (await log.profiles.find_or_add(credential_hash, 1, is_account=True)).record.player_id
    await log.profiles.rename(player_id, name)
    return player_id


async def until_gone(nats, text):
    await eventually_async(lambda: asyncio.sleep(0, not files_with(text, nats.store)))


async def test_forgetting_overwrites_every_name_and_the_credential(log, nats):
    ada = await named(log, "adahash", "Ada Byron")
    await named(log, "bohash", "Bo Peep")
    await log.profiles.rename(ada, "Ada Lovelace")
    assert files_with("Ada Lovelace", nats.store)

    await asyncio.gather(log.profiles.forget(ada), log.profiles.forget(ada))

    assert not [text for text in ("Ada Byron", "Ada Lovelace", "adahash") if files_with(text, nats.store)]
    assert (await log.profiles.find("bohash")).record.name == "Bo Peep"
    assert await named(log, "adahash", "Somebody new") != ada


async def test_a_rename_erases_the_old_name(log, nats):
    ada = await named(log, "adahash", "Ada Byron")
    async with running(log.profiles.keep_erasing()):
        await log.profiles.rename(ada, "Ada Lovelace")
        await until_gone(nats, "Ada Byron")

    assert (await log.profiles.find("adahash")).record.name == "Ada Lovelace"


@pytest.mark.parametrize("erased", range(3))
async def test_another_process_finishes_an_erasure_that_was_cut_short(log, nats, monkeypatch, erased):
    ada, erase, left = await named(log, "adahash", "Ada Byron"), log.profiles.stream.erase, [erased]

    async def erase_or_die(sequence):
        if not left[0]:
            raise Unavailable("DIED", "The process died.")
        left[0] -= 1
        await erase(sequence)

    monkeypatch.setattr(log.profiles.stream, "erase", erase_or_die)
    with pytest.raises(Unavailable):
        await log.profiles.forget(ada)
    assert files_with("Ada Byron", nats.store)
    assert await log.profiles.find("adahash") is None

    async with connect(nats.settings) as other, running(other.profiles.keep_erasing()):
        await until_gone(nats, "Ada Byron")
    assert not files_with("adahash", nats.store)


async def test_erasing_harms_no_other_profile_through_kills_of_nats(nats):
    rng, names, gone = random.Random(1), {}, []
    for life in range(4):
        async with connect(nats.settings) as log, running(log.profiles.keep_erasing()):
            assert {key: (await log.profiles.find(key)).record.name for key in names} == names
            for step in range(20):
                key, name = f"hash{rng.randrange(12)}", f"Name {life}-{step}."
                player_id = await named(log, key, name)
                gone += filter(None, [names.get(key)])
                names[key] = name
                if rng.random() < 0.3:
                    await log.profiles.forget(player_id)
                    gone.append(names.pop(key))
            if life == 3:
                for name in gone:
                    await until_gone(nats, name)
        nats.kill()
        nats.start()
    assert names and len(gone) > 50


async def old_bucket(log, players):
    """As release 1.1 leaves it, with one more player who was forgotten."""
    bucket = Stream(log.profiles.stream.client, BUCKET.name)
    await bucket.create(BUCKET)

    async def add(key, name):
        record = ProfileRecord(player_id=f"id{key}", name=name, credential_hash=f"hash{key}")
        await bucket.append(f"{KEY}credential.hash{key}", record.player_id.encode(), 0)
        await bucket.append(f"{KEY}player.id{key}", record.SerializeToString(), 0)

    await add("gone", "Long Gone")
    await asyncio.gather(*(add(n, f"Name {n}.") for n in range(players)))
    tombstone = ProfileRecord(player_id="idgone", forgotten=True)
    await bucket.append(f"{KEY}player.idgone", tombstone.SerializeToString(), None)
    await bucket.append(f"{KEY}credential.hashgone", b"", None)
    return bucket


async def backed_up(log):
    await back_up(log, file := io.BytesIO())
    return dict(read_records(file))


async def test_the_bucket_moves_once_through_crashes_and_rivals_and_its_files_go(log, nats):
    bucket = await old_bucket(log, players=300)
    before = await backed_up(log)
    assert len(before) == 601
    assert files_with("Long Gone", nats.store)

    async with running(log.profile_bucket.move()) as moving:
        while not await log.profiles.stream.head():
            assert not moving.done(), moving.result()
    assert await bucket.existing_config()
    assert await backed_up(log) == before
    async with connect(nats.settings) as other:
        await asyncio.gather(
            log.profile_bucket.move(), other.profile_bucket.move(), other.profile_bucket.copy()
        )

    assert await backed_up(log) == before
    assert await log.profiles.stream.head() == 601
    assert (await log.profiles.find("hash7")).record.name == "Name 7."
    await log.profiles.forget("id7")
    for text in ("Long Gone", "hashgone", "Name 7."):
        await until_gone(nats, text)


async def test_an_older_service_can_neither_write_behind_the_move_nor_start_an_empty_bucket(log):
    bucket = await old_bucket(log, players=1)

    await log.profile_bucket.copy()
    assert await bucket.last(f"{KEY}player.id0")
    with pytest.raises(Unavailable):
        await bucket.append(f"{KEY}credential.late", b"idlate", 0)

    await log.profile_bucket.move()
    with pytest.raises(Unavailable, match="overlap"):
        await bucket.create(BUCKET)


async def test_a_late_copy_does_not_bring_a_name_back(log, nats):
    await old_bucket(log, players=1)
    await log.profile_bucket.copy()
    await log.profiles.forget("id0")

    await log.profile_bucket.move()

    assert await log.profiles.find("hash0") is None
    await until_gone(nats, "Name 0.")


async def test_names_from_a_backup_of_release_1_1_can_be_erased(log, nats):
    with (ROOT / "tests/compatibility/v1.1/log.backup").open("rb") as file:
        stored = {subject: data for subject, data in read_records(file) if subject.startswith(KEY)}
        await Backup(file).restore(log)
    assert await log.profile_bucket.values() == stored

    records = [ProfileRecord.FromString(data) for key, data in stored.items() if ".player." in key]
    record = next(record for record in records if record.name)
    assert files_with(record.credential_hash, nats.store)
    await log.profiles.forget(record.player_id)
    assert not files_with(record.credential_hash, nats.store)
