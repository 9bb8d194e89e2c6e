// What a strategy sees and answers. A card is a number from 1 to 52, and 0 is no card.
// referee.proto explains the protocol's own messages, whose fields are in camelCase here.

export const Action = Object.freeze({ PASS: 1, TAKE: 2, DRAW: 3, DISCARD: 4, KNOCK: 5, BIG_GIN: 6, RESIGN: 7 });
export const Decision = Object.freeze({ OFFER: 1, DRAW: 2, DISCARD: 3 });

/** Ace 1 to king 13. */
export const rank = (card) => ((card - 1) % 13) + 1;
/** Clubs 0, diamonds 1, hearts 2, spades 3. */
export const suit = (card) => Math.floor((card - 1) / 13);
/** What a card counts as deadwood. */
export const value = (card) => Math.min(rank(card), 10);
/** Such as "7h". */
export const cardName = (card) => (card ? "A23456789TJQK"[rank(card) - 1] + "cdhs"[suit(card)] : "??");

/**
 * @typedef {object} Move
 * @property {number} action One of Action.
 * @property {number} card 0 for a pass, a draw and Big Gin.
 * @property {number} deadwood The least deadwood that the move leaves.
 * @property {number[][]} [melds] What a knock declares. Without it, the referee arranges for the least deadwood.
 */

/** All that the bot may know at one decision. */
export class View {
  constructor(prompt, rules) {
    /** The pile, the history, scores, the knock limit, time left and a seed for randomness. */
    this.prompt = prompt;
    this.rules = rules;
    /** @type {number[]} Sorted: eleven cards before a discard, else ten. */
    this.hand = prompt.hand;
    /** @type {number | undefined} The top of the pile, which may be empty before a discard. */
    this.upcard = prompt.pile.at(-1);
    /** @type {Move[]} Before a draw: the take, then the draw or pass. */
    this.legal = prompt.legalActions.map((action, i) => ({
      action,
      card: prompt.legalCards[i],
      deadwood: prompt.legalDeadwood[i],
    }));
  }

  /** The legal discards that do not end the hand. */
  get discards() {
    return this.legal.filter((move) => move.action === Action.DISCARD);
  }

  /** The legal knocks, best first: Big Gin, then by least deadwood. */
  get knocks() {
    const knocks = this.legal.filter((move) => move.action === Action.KNOCK || move.action === Action.BIG_GIN);
    return knocks.sort((a, b) => b.action - a.action || a.deadwood - b.deadwood);
  }

  toString() {
    const decision = Object.keys(Decision)[this.prompt.decision - 1];
    const [hand, pile] = [this.hand, this.prompt.pile].map((cards) => cards.map(cardName).join(" "));
    return `DECISION_${decision}, hand ${hand}, pile ${pile}`;
  }
}
