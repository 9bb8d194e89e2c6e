// Plumbing: one strategy for each game, and its moves as answers.

import { inspect } from "node:util";

import { Action, Decision, View } from "./game.js";
import { deciding } from "./output.js";
import { Strategy } from "./strategy.js";

const FLUSH_MS = 50; // A wait is split among the moves of a reply, so a slow game must not share one with many.

export class Tables {
  #games = new Map();
  #rules;

  constructor(rules) {
    this.#rules = rules;
  }

  /** Passes on the notices and answers every prompt, in as many replies as the thinking calls for. */
  async *replies(update) {
    for (const end of update.handEnds) {
      deciding(end);
      await this.#attempt(end.table, (strategy) => strategy.handEnded?.(end));
    }
    for (const end of update.gameEnds) this.#games.delete(end.table);
    let answers = [];
    let began = performance.now();
    for (const prompt of update.prompts) {
      deciding(prompt);
      answers.push(await this.#answer(prompt));
      if (performance.now() - began >= FLUSH_MS) {
        yield { answers };
        answers = [];
        began = performance.now();
      }
    }
    deciding(undefined);
    if (answers.length) yield { answers };
  }

  async #answer(prompt) {
    const view = new View(prompt, this.#rules);
    const answer = await this.#attempt(prompt.table, (strategy) => decide(strategy, view));
    if (answer) return answer;
    console.error(`Resigning at ${view}`);
    return { promptId: prompt.id, action: Action.RESIGN, reason: this.#games.get(prompt.table).failure };
  }

  /** Calls a game's strategy, unless it has thrown before. */
  async #attempt(table, call) {
    if (!this.#games.has(table)) this.#games.set(table, {});
    const game = this.#games.get(table);
    if (game.failure !== undefined) return undefined;
    try {
      return await call((game.strategy ??= new Strategy()));
    } catch (error) {
      console.error(error);
      // Through a Buffer, so that a character cut in half cannot spoil the whole message.
      game.failure = Buffer.from((error instanceof Error ? String(error) : inspect(error)).slice(0, 200)).toString();
      return undefined;
    }
  }
}

async function decide(strategy, view) {
  const promptId = view.prompt.id;
  if (view.prompt.decision !== Decision.DISCARD) {
    const [take, decline] = view.legal;
    const wanted = await strategy.wantsUpcard(view);
    if (typeof wanted !== "boolean") throw new TypeError(`wantsUpcard returned ${inspect(wanted)}, not true or false`);
    return { promptId, action: (wanted ? take : decline).action };
  }
  const move = await strategy.discard(view);
  if (!Number.isInteger(move?.action)) throw new TypeError(`discard returned ${inspect(move)}, not a move`);
  return { promptId, action: move.action, card: move.card, melds: move.melds?.map((cards) => ({ cards: [...cards] })) };
}
