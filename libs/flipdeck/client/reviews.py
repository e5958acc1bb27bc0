"""The SDK's calls for reviews of games."""

from flipdeck.client.transport import Transport
from flipdeck.v1.review_pb2 import Review, ReviewGameRequest

# A large table's review takes seconds, and may wait for others.
_REVIEW_SECONDS = 120.0


class ReviewCalls:
    _transport: Transport

    async def review(self, game_id: str, *, seat: int = 0) -> Review:
        """Each seat's chances, mistakes and luck in a live or arena game. `seat` narrows the mistakes."""
        return await self._review(ReviewGameRequest(game_id=game_id, seat=seat))

    async def review_file(self, contents: bytes, *, game: int = 1, seat: int = 0) -> Review:
        """The same for a game in an exported file. `game` is its place there, from 1."""
        return await self._review(ReviewGameRequest(file=contents, file_game=game, seat=seat))

    async def _review(self, request: ReviewGameRequest) -> Review:
        response = await self._transport.call(
            lambda r: r.reviews.ReviewGame, request, request.game_id, _REVIEW_SECONDS
        )
        return response.review
