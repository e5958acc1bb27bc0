// The cards that the calculator has been told of, and how they move between its piles.

/** Each pile's name, and what it says when empty. The rivals' rows come after these. */
export const PILES = [
  ["My row", "No cards yet."],
  ["Other rows", "The other players' cards, unless you add them as rivals."],
  ["Gone", "The cards set aside since the last shuffle."],
];
export const [MINE, OTHERS, GONE] = PILES.keys();

/** @param {string[][]} piles @param {number} pile @param {string} card */
export const sweeps = (piles, pile, card) => card === "unlucky7" && pile !== OTHERS && pile !== GONE && piles[pile].length > 0;

/** @param {string[][]} piles @param {number} pile @param {string} card */
export const withCard = (piles, pile, card) =>
  sweeps(piles, pile, card)
    ? piles.with(pile, [card]).with(GONE, [...piles[GONE], ...piles[pile]])
    : piles.with(pile, [...piles[pile], card]);

/** @param {string[][]} piles @param {string[]} gone */
export const withNoRows = (piles, gone) => piles.map((_, pile) => (pile === GONE ? gone : []));
