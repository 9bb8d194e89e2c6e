// The review beside a replay: the graph of the win chance, and the mistakes. In a seat's view it draws only that
// seat's own chances and mistakes, up to the step that is shown, and nothing that was worked out from hidden cards.
"use strict";

const Review = (() => {
  const [WIDTH, HEIGHT] = [300, 100];
  const LEAST_STEPS = 60; // So that the start of a game, in a seat's view, is not stretched across the graph.
  const LISTED = 3;

  const points = (chance) => (100 * chance).toFixed(1);
  const signed = (chance) => `${chance < 0 ? "−" : "+"}${Math.abs(Math.round(100 * chance))}`;
  const isAfter = (place, other) => (place.hand - other.hand || place.step - other.step) > 0;
  const element = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };
  const shape = (tag, attributes) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  };

  /** Whether there is anything to show in this view. On a ladder only the reader's own seat is reviewed. */
  const covers = (review, viewer) => Boolean(review && (viewer === null || review.seats[viewer]));

  /** The mistakes of the whole game that this view may come to show, in order. */
  const marksFor = (review, viewer) => (review?.marks ?? []).filter(({ seat }) => seat === (viewer ?? seat));
  const marksKnown = (review, at) => marksFor(review, at.viewer).filter((mark) => at.viewer === null || !isAfter(mark, at));
  const markAt = (review, at) => marksFor(review, at.viewer).find(({ hand, step }) => hand === at.hand && step === at.step);
  const nextMark = (review, at) => marksFor(review, at.viewer).find((mark) => isAfter(mark, at));

  const sayBetter = ({ best }) => {
    const [action, card] = best.split(" ");
    const words = { take: "take the upcard", knock: "knock, discarding", big_gin: "declare Big Gin" }[action] ?? action;
    return ["Better: ", words, ...(card ? [" ", Cards.named(card)] : []), "."];
  };
  const sayMark = (mark) => [element("b", { className: "mistake" }, `Lost ${points(mark.loss)} points of win chance.`), " ", ...sayBetter(mark)];

  const stepsKnown = (review, at) => {
    const chances = at.viewer === null ? review.chances : review.seats[at.viewer].chances;
    const steps = chances.flatMap((ofHand, hand) => ofHand.map((chance, step) => ({ hand, step, chance })));
    return at.viewer === null ? steps : steps.filter((step) => !isAfter(step, at));
  };

  const drawGraph = (svg, steps, marks, at, go) => {
    const span = at.viewer === null ? steps.length - 1 : Math.max(LEAST_STEPS, steps.length - 1);
    const x = (index) => ((WIDTH * index) / span).toFixed(1);
    const y = (index) => (HEIGHT * (1 - steps[index].chance)).toFixed(1);
    const indexOf = (place) => steps.findIndex(({ hand, step }) => hand === place.hand && step === place.step);
    const line = steps.map((_, index) => `${x(index)},${y(index)}`).join(" ");
    const deals = steps.map(({ step }, index) => (step || !index ? "" : `M${x(index)} 0V${HEIGHT}`)).join("");
    const dot = (mark) => {
      const r = Math.min(5, 2 + 20 * mark.loss).toFixed(1);
      return shape("circle", { class: `seat${mark.seat}`, cx: x(indexOf(mark)), cy: y(indexOf(mark)), r });
    };
    svg.replaceChildren(
      shape("polygon", { class: "lead", points: `0,${HEIGHT / 2} ${line} ${x(steps.length - 1)},${HEIGHT / 2}` }),
      shape("path", { class: "rules", d: `M0 0H${WIDTH}V${HEIGHT}H0zM0 ${HEIGHT / 2}H${WIDTH}${deals}` }),
      shape("polyline", { points: line }),
      shape("path", { class: "now", d: `M${x(indexOf(at))} 0V${HEIGHT}` }),
      ...marks.map(dot),
    );
    svg.onclick = ({ clientX }) => {
      const box = svg.getBoundingClientRect();
      const index = Math.round((span * (clientX - box.left)) / box.width);
      const { hand, step } = steps[Math.max(0, Math.min(index, steps.length - 1))];
      go({ hand, step });
    };
  };

  const listCostliest = (story, seat, marks, at, address) => {
    const own = marks.filter((mark) => mark.seat === seat).sort((first, second) => second.loss - first.loss);
    const count = `${own.length || "no"} mistake${own.length === 1 ? "" : "s"}`;
    const words = at.viewer === null ? ` gave away ${points(story.review.seats[seat].loss)} points, with ${count}` : ` has made ${count}`;
    const links = own.slice(0, LISTED).map((mark) => {
      const href = address({ ...at, hand: mark.hand, step: mark.step });
      const text = element("span", {}, `Hand ${mark.hand + 1}, move ${mark.step}: ${mark.habit.toLowerCase()}`);
      return element("li", {}, element("a", { href }, text, element("b", {}, `−${points(mark.loss)}`)));
    });
    return [element("p", { className: `seat${seat}` }, Frames.isolated(story.short[seat]), words), element("ol", {}, ...links)];
  };

  const draw = (panel, story, at, address, go) => {
    const { review } = story;
    const [chance, svg, luck, costliest] = panel.children;
    panel.hidden = !covers(review, at.viewer);
    if (panel.hidden) {
      for (const part of panel.children) part.replaceChildren();
      return;
    }
    const [steps, marks] = [stepsKnown(review, at), marksKnown(review, at)];
    const now = steps.find(({ hand, step }) => hand === at.hand && step === at.step).chance;
    const basis = at.viewer === null ? "with all cards known" : "by what it has seen";
    chance.replaceChildren(Frames.isolated(story.short[at.viewer ?? 0]), " has a ", element("b", {}, `${Math.round(100 * now)}%`), ` chance, ${basis}.`);
    drawGraph(svg, steps, marks, at, go);
    const shares = [` ${signed(review.luck)} points. The other ${signed(review.play)} came from play, good and bad guesses included.`];
    luck.replaceChildren(...(at.viewer === null ? ["From an even start, luck gave ", Frames.isolated(story.short[review.winner]), ...shares] : []));
    const seats = at.viewer === null ? [1 - review.winner, review.winner].filter((seat) => review.seats[seat]) : [at.viewer];
    costliest.replaceChildren(...seats.flatMap((seat) => listCostliest(story, seat, marks, at, address)));
  };

  return { covers, draw, markAt, nextMark, sayMark };
})();
