// Playing cards, drawn as SVG on a 100 by 140 grid, so that they need no image and no font with suits in it.
"use strict";

const Cards = (() => {
  const SUITS = {
    c: {
      name: "clubs",
      sign: "♣",
      path: "M0-10a4.7 4.7 0 0 1 3.6 7.7A4.7 4.7 0 1 1 1 4.2Q1.3 8 4 10h-8Q-1.3 8-1 4.2A4.7 4.7 0 1 1-3.6-2.3 4.7 4.7 0 0 1 0-10z",
    },
    d: { name: "diamonds", sign: "♦", path: "M0-10.5Q3.5-4.5 8 0 3.5 4.5 0 10.5-3.5 4.5-8 0-3.5-4.5 0-10.5z" },
    h: {
      name: "hearts",
      sign: "♥",
      path: "M0 10C-3 4.5-9.3 1-9.3-4.5c0-6.3 8-7 9.3-.8 1.3-6.2 9.3-5.5 9.3.8C9.3 1 3 4.5 0 10z",
    },
    s: {
      name: "spades",
      sign: "♠",
      path: "M0-10.5C3-5.5 9-2.5 9 2.4c0 5-6 5.8-8.1 1.9Q1.2 8 4 10h-8Q-1.2 8-.9 4.3C-3 8.2-9 7.4-9 2.4-9-2.5-3-5.5 0-10.5z",
    },
  };
  const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };

  // The heights of the pips in the two side columns, and in the middle one.
  const PIPS = {
    2: [[], [28, 112]],
    3: [[], [28, 70, 112]],
    4: [[28, 112], []],
    5: [[28, 112], [70]],
    6: [[28, 70, 112], []],
    7: [[28, 70, 112], [49]],
    8: [[28, 70, 112], [49, 91]],
    9: [[28, 56, 84, 112], [70]],
    T: [[28, 56, 84, 112], [42, 98]],
  };

  // The upper half of each court figure, back to front, as a path and its fill.
  const [GOLD, BLUE, SKIN, ROBE] = ["#e5b235", "#28508f", "#fbe3c6", "currentColor"];
  const BODY = [
    ["M27 70V62q4-9 16-11h14q12 2 16 11v8z", ROBE],
    ["M41 52h18l-4 18H45z", BLUE],
    ["M37 53l4-1.5L46 70h-4zM63 53l-4-1.5L54 70h4z", GOLD],
  ];
  const FACE = [
    ["M42 31h16v10q0 10-8 11-8-1-8-11z", SKIN],
    ["M45 37.5h2.5M52.5 37.5H55M50 38v4.5h-1.2M47.8 46q2.2 1.2 4.4 0", "none"],
  ];
  const COURTS = {
    J: [
      ...BODY,
      ["M41 30h18q5 12 3 18H38q-2-6 3-18z", "#a8672a"],
      ...FACE,
      ["M55 25q5-11 14-8-3 8-12 10z", GOLD],
      ["M38 32q-3-10 11-10t13 10z", BLUE],
      ["M39 29.5h22V33H39z", ROBE],
    ],
    Q: [
      ["M41 29h18q7 13 7 26H34q0-13 7-26z", GOLD],
      ...BODY,
      ...FACE,
      ["M41 32l-2-9 6 3 5-8 5 8 6-3-2 9q-9-3-18 0z", ROBE],
      ["M50 24l2 2.5-2 2.5-2-2.5zM50 55l2.5 3.5L50 62l-2.5-3.5z", GOLD],
    ],
    K: [
      ...BODY,
      ["M40 30h20q4 12 3 20H37q-1-8 3-20z", "#e8e6e0"],
      ...FACE,
      ["M42 42q3 4 8 1.8 5 2.2 8-1.8 1 11-8 17-9-6-8-17zM47.5 47.5h5", "#e8e6e0"],
      ["M40 32l-3-14 7 6 6-8 6 8 7-6-3 14z", GOLD],
      ["M39.5 29h21l-.7 3.5H40.2z", ROBE],
    ],
  };

  const draw = (tag, attributes, ...children) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  };
  const bothWays = (make) => [draw("g", {}, ...make()), draw("g", { transform: "rotate(180 50 70)" }, ...make())];
  const pip = (suit, x, y, size) =>
    draw("path", { class: "pip", d: SUITS[suit].path, transform: `translate(${x} ${y}) scale(${y > 70 ? -size : size})` });
  const colour = (card) => ("dh".includes(card[1]) ? "red" : "black");
  const rankOf = (card) => (card[0] === "T" ? "10" : card[0]);
  const spoken = (card) => `${RANK_NAMES[card[0]] ?? card[0]} of ${SUITS[card[1]].name}`;

  const blank = (kind, label, ...children) =>
    draw(
      "svg",
      { class: `card ${kind}`, viewBox: "0 0 100 140", role: "img", "aria-label": label },
      draw("rect", { class: "paper", x: 0.5, y: 0.5, width: 99, height: 139, rx: 7 }),
      ...children,
    );

  const picture = ([rank, suit]) => {
    if (rank === "A") return [pip(suit, 50, 70, suit === "s" ? 2.6 : 2)];
    if (rank in PIPS) {
      const [sides, middle] = PIPS[rank];
      const places = [...sides.flatMap((y) => [[35, y], [65, y]]), ...middle.map((y) => [50, y])];
      return places.map(([x, y]) => pip(suit, x, y, sides.length > 3 ? 0.82 : 0.92));
    }
    const outline = { stroke: "#23262b", "stroke-width": 0.8, "stroke-linejoin": "round" };
    return [
      draw("rect", { x: 26, y: 13, width: 48, height: 114, rx: 2, fill: "#fbf2d5", stroke: BLUE }),
      ...bothWays(() => [...COURTS[rank].map(([d, fill]) => draw("path", { d, fill, ...outline })), pip(suit, 32, 21, 0.42)]),
    ];
  };

  /** A card such as "Th", face up. */
  const face = (card) => {
    const squeeze = card[0] === "T" ? { textLength: 21, lengthAdjust: "spacingAndGlyphs" } : {};
    const corner = () => [draw("text", { x: 14, y: 25, ...squeeze }, rankOf(card)), pip(card[1], 14, 39, 0.8)];
    const node = blank(colour(card), spoken(card), ...picture(card), ...bothWays(corner));
    node.dataset.card = card;
    return node;
  };

  const back = () => {
    let lattice = "";
    for (let y = 16; y <= 124; y += 12) for (let x = 14; x <= 86; x += 12) lattice += `M${x} ${y - 6}l6 6-6 6-6-6z`;
    return blank(
      "back",
      "a hidden card",
      draw("rect", { x: 6, y: 6, width: 88, height: 128, rx: 4, fill: "#9e2129" }),
      draw("path", { d: lattice, fill: "none", stroke: "#f0c9b8", "stroke-width": 0.9 }),
      draw("path", { d: "M50 46l24 24-24 24-24-24z", fill: "#9e2129", stroke: "#fffdf8", "stroke-width": 2 }),
      draw("path", { d: "M50 59l11 11-11 11-11-11z", fill: GOLD }),
    );
  };

  /** A card's name, to stand in a sentence. */
  const named = (card) => {
    const textContent = `${rankOf(card)}${SUITS[card[1]].sign}\uFE0E`; // The selector asks for text, not an emoji.
    const properties = { className: `named ${colour(card)}`, role: "img", ariaLabel: spoken(card), textContent };
    return Object.assign(document.createElement("span"), properties);
  };

  const list = (text) => (text ? text.split(" ") : []);

  return { face, back, named, list };
})();
