"""Searching the history by name."""

from flipdeck.v1.log_pb2 import TableChange
from flipdeck.v1.stats_service_pb2 import ListPlayerResultsRequest, SearchTablesRequest
from flipdeck.v1.table_pb2 import PHASE_ABANDONED, PHASE_LOBBY
from flipdeck_stats.players.profile_projection import ProfileProjection
from tests.integration.stats.support import live, new_player, replica
from tests.support.scribe import Scribe


async def test_a_name_in_any_case_finds_each_public_table_where_it_sits_once(
    log, database, history, background
):
    ada, namesake = await new_player(log, "Ada"), await new_player(log, "ADA")
    hers = [Scribe("Ada", "ada").seat(ada), Scribe(game="flinch").seat(namesake), Scribe("adA").abandon()]
    left, others = Scribe("Ada").seat(ada), [Scribe("Ada", private=True).seat(ada), Scribe("Adam", ada)]
    for scribe in (*hers, *others, left):
        await scribe.store(log)
    background(replica(database, live(log), ProfileProjection(log)))

    async def found(**filters):
        asked = SearchTablesRequest(player="aDa", phases=[PHASE_LOBBY, PHASE_ABANDONED], **filters)
        page = await history.search(asked)
        rest = await found(**filters | {"page_token": page.next_page_token}) if page.next_page_token else []
        return [table.id for table in page.tables] + rest

    assert (await found())[0] == left.id
    await left.commit(TableChange(seat=1, vacated=True), TableChange(seat=2, removed=True)).store(log)

    assert await found() == await found(page_size=1) == [scribe.id for scribe in reversed(hers)]
    assert await found(game="flinch") == [hers[1].id]


async def test_results_are_found_by_a_name_in_any_case(log, database, history, background):
    player = await new_player(log, "Éva Strauß")
    await Scribe("éva strauss", "Éva", seats=4).seat(player).finish().store(log)
    background(replica(database, live(log), ProfileProjection(log)))

    async def found(name):
        page = await history.results(ListPlayerResultsRequest(name=name, with_players=True))
        return sorted(line.name for line in page.results)

    assert await found("ÉVA STRAUSS") == await found("éva strauß") == ["Éva Strauß", "éva strauss"]
    assert await found("Gambler") == ["gambler"]
