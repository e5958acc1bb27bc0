from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_FINISHED
from tests.support.tables import Seat, is_closed


async def test_a_seat_that_keeps_timing_out_stays_and_then_goes_to_a_bot(stub):
    seat = await Seat.create(stub, seats=1, turn_seconds=0.2, seed="plain")

    history = await seat.history()

    assert [[notice.type for notice in update.notices] for update in history if update.notices] == [
        ["joined", "started"],
        ["timed_out"],
        ["timed_out", "bot_took_over"],
    ]
    assert history[1].events[0].type == "seat_stayed"
    assert history[1].time.ToMilliseconds() >= history[0].deadline.ToMilliseconds()
    assert history[-1].table.phase == PHASE_FINISHED


async def test_a_player_who_left_takes_the_seat_back_through_any_replica(stub, other):
    seat = await Seat.create(stub, seats=1, bot_pace_seconds=10)
    assert (await seat.leave()).table.players[0].bot == "tactician"

    seat.stub = other
    back = await seat.invite(token=seat.token)

    assert (back.number, back.update.table.players[0].bot) == (1, "")
    assert (await back.play_to_the_end()).table.phase == PHASE_FINISHED


async def test_an_idle_lobby_and_a_deserted_game_close_by_themselves(own_stack, stub_at):
    stub = await stub_at(own_stack(env={"FLIPDECK_ABANDON_SECONDS": 1}).table)
    lobby = await Seat.create(stub, start=False)
    game = await Seat.create(stub, bot_pace_seconds=10, turn_seconds=1)
    await game.leave()

    for seat in (lobby, game):
        closed = await seat.until(is_closed)
        assert (closed.table.phase, bool(closed.table.deal.seed), closed.view.turn) == (
            PHASE_ABANDONED,
            True,
            0,
        )
