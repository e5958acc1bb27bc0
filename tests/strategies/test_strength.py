from tests.strategies.positions import win_rates


def test_blocker_beats_greedy():
    assert win_rates("flinch", ["blocker", "greedy"], 2000)["blocker"] >= 0.60


def test_a_threshold_beats_three_wildcards_with_a_vengeance():
    assert win_rates("vengeance", ["threshold:25", *["wildcard"] * 3], 4000)["threshold:25"] >= 0.88
