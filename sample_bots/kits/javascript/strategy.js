// Your strategy. Each game gets a Strategy of its own, and an exception resigns that game only.
// game.js describes the view. Any of these methods may be async.

import { rank, suit } from "./game.js";

const WORTH_TAKING = 7; // The deadwood that an upcard must save. Taking it shows your hand and gives up a draw.
const WORTH_KEEPING = 1; // The deadwood worth carrying for each card that another could meld with.

export class Strategy {
  /** True takes view.upcard. False draws from the stock, or passes at the opening offer. */
  wantsUpcard(view) {
    const [take, decline] = view.legal; // Each legal move comes with the least deadwood that it leaves.
    return take.deadwood <= view.prompt.knockLimit || decline.deadwood - take.deadwood >= WORTH_TAKING;
  }

  /** Ends the turn with one of view.knocks or view.discards. */
  discard(view) {
    const [knock] = view.knocks; // Best first. Is it always wise to knock at once?
    if (knock) return knock;
    // The history in view.prompt tells what the opponent took, and so which discards are safe.
    const cost = (move) => move.deadwood + WORTH_KEEPING * partners(move.card, view.hand);
    return view.discards.reduce((best, move) => (cost(move) < cost(best) ? move : best));
  }

  /** Gets a HandEnd, with both hands shown: a chance to learn how this opponent plays. */
  handEnded(_end) {}
}

/** How many cards of the hand have the rank of `card`, or are next to it in its suit. */
function partners(card, hand) {
  return hand.filter((other) => Math.abs(rank(other) - rank(card)) === (suit(other) === suit(card) ? 1 : 0)).length;
}
