"""Hits while one more flip gains more than it risks, on average."""


def decide(view, rng):
    if view.decision != "hit_or_stay" or "stay" not in view.legal:
        others = [move for move in view.legal if not move.endswith(f" {view.seat}")]
        return rng.choice(others or view.legal)
    numbers = {card: count for card, count in view.cards_left.items() if card.isdigit()}
    risk = sum(count * view.me.points for card, count in numbers.items() if card in view.me.numbers)
    gain = sum(count * int(card) for card, count in numbers.items() if card not in view.me.numbers)
    return "hit" if gain > risk else "stay"
