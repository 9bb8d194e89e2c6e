// Plumbing: marks each printed line with the table being decided, so that the arena can sort the log into games.

let inHand;
let lineIsOpen = false;

/** Gives the prompt or notice that the strategy is about to get, or nothing once it is done. */
export function deciding(message) {
  inHand = message;
}

function marked(text) {
  const move = inHand?.historyActions ? inHand.historyActions.length + 1 : 0;
  const mark = inHand ? `\x1e${inHand.table} ${inHand.handNumber} ${move}\x1e` : "";
  const start = lineIsOpen ? "" : mark;
  lineIsOpen = !text.endsWith("\n");
  return start + text.slice(0, -1).replaceAll("\n", `\n${mark}`) + text.slice(-1);
}

if (process.env.ARENA_MARK_OUTPUT === "1") {
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream);
    stream.write = (chunk, ...rest) => write(chunk && typeof chunk === "string" ? marked(chunk) : chunk, ...rest);
  }
}
