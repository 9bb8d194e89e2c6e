// Steps through a game. The place is kept in the address: #hand=2&move=7&as=0, where move 0 is the deal.
"use strict";

{
  const PLAY_MS = 900;
  const SHOWDOWN_MS = 3500;
  const PILE_SHOWN = 4;
  const USUAL_STEPS = 60; // The slider's length in a seat's view, where the true one would say when the hand ends.
  const [PLAY_ICON, PAUSE_ICON] = ["M6 3l11 7-11 7z", "M5 4h4v12H5zM11 4h4v12h-4z"];

  const $ = (id) => document.getElementById(id);
  const story = JSON.parse($("story").textContent);
  const frames = story.hands.map(Frames.of);
  const viewButtons = [...document.querySelectorAll("[data-seat]")];
  const at = { hand: 0, step: 0, viewer: null };
  let listed = "";
  let playTimer = null;
  let addressTimer = null;

  const make = (tag, className, ...children) => {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  };
  const clamp = (value, most) => Math.max(0, Math.min(most, value || 0));
  const lastStep = (hand = at.hand) => frames[hand].length - 1;
  const atTheEnd = () => at.hand === frames.length - 1 && at.step === lastStep();
  const address = ({ hand, step, viewer }) =>
    `#hand=${hand + 1}&move=${step && step === lastStep(hand) ? "end" : step}${viewer === null ? "" : `&as=${viewer}`}`;

  // Drawing

  const group = (kind, label, cards) => make("div", `group ${kind}`, make("div", "fan", ...cards), make("small", "", label));

  const groupsOf = (frame, seat) => {
    const { melds, loose, deadwood, known } = frame.holdings[seat];
    const moved = frame.move?.seat === seat && Frames.cardSeen(frame.move, at.viewer);
    const faces = (text) =>
      Cards.list(text).map((card) => {
        const face = Cards.face(card);
        face.classList.toggle("moved", card === moved);
        return face;
      });
    if (at.viewer === 1 - seat && !frame.showdown) {
      const seen = faces(known);
      const count = [...melds, loose].flatMap(Cards.list).length - seen.length;
      const hidden = group("", "Hidden", Array.from({ length: count }, Cards.back));
      return [...(count ? [hidden] : []), ...(seen.length ? [group("", "Seen", seen)] : [])];
    }
    const groups = melds.map((meld) => group("meld", meld[0] === meld[3] ? "Set" : "Run", faces(meld)));
    if (frame.showdown?.layoffs && seat !== frame.showdown.knocker) {
      groups.push(group("layoffs", "Laid off", faces(frame.showdown.layoffs)));
    }
    if (loose) groups.push(group("loose", `Deadwood ${deadwood}`, faces(loose)));
    return groups;
  };

  const drawSeat = (node, hand, frame, seat) => {
    const plate = make("div", "plate", make("b", "", Frames.isolated(story.names[seat])));
    if (seat === hand.dealer) plate.append(make("span", "flag", "dealer"));
    if (frame.showdown?.winner === seat) plate.append(make("span", "flag won", `+${frame.showdown.points[seat]}`));
    plate.append(make("span", "score", "Score ", make("b", "", (frame.end ? hand.after : hand.before)[seat])));
    node.classList.toggle("acting", frame.move?.seat === seat);
    node.replaceChildren(plate, make("div", "groups", ...groupsOf(frame, seat)));
  };

  const drawStacks = (frame) => {
    const pile = Cards.list(frame.pile);
    const top = pile.slice(-PILE_SHOWN).map(Cards.face);
    if (frame.move?.card && frame.move.card === pile.at(-1)) top.at(-1).classList.add("moved");
    $("stock").replaceChildren(group("", `Stock ${frame.stock}`, frame.stock ? [Cards.back()] : []));
    $("pile").replaceChildren(group("", `Discards ${pile.length}`, top));
    const whole = pile.flatMap((card) => [" ", Cards.named(card)]);
    $("discards").replaceChildren("The pile, from the bottom:", ...(whole.length ? whole : [" empty"]));
  };

  const drawPrinted = (frame) => {
    const isNow = ({ hand, move }) => {
      if (!frame.end) return hand === at.hand + 1 && move === at.step && move > 0;
      return hand === at.hand + 1 ? move === 0 || move === at.step : hand === 0 && atTheEnd();
    };
    const mayRead = ({ seat }) => (at.viewer ?? seat) === seat && (frame.move?.seat ?? seat) === seat;
    const lines = story.printed.filter((line) => isNow(line) && mayRead(line));
    $("printed").hidden = !lines.length;
    $("printed").lastElementChild.textContent = lines.map(({ text }) => text).join("\n");
  };

  /** In a seat's view the page knows only what that seat did, so nothing that is still to come is shown. */
  const hideTheFuture = () => {
    const seated = at.viewer !== null;
    const handsOver = at.hand + (at.step === lastStep() ? 1 : 0);
    [...$("sheet").tBodies[0].rows].forEach((row, number) => (row.hidden = seated && number >= handsOver));
    $("sheet").tFoot.hidden = $("verdict").hidden = seated && !atTheEnd();
  };

  const listMoves = () => {
    const known = at.viewer === null ? frames[at.hand] : frames[at.hand].slice(0, at.step + 1);
    const items = known.map((frame, step) => {
      const plain = !frame.end ? "The deal" : frame.showdown ? "The showdown" : "The forfeit";
      const words = frame.move ? Frames.sayMove(story, frame.move, at.viewer) : [plain];
      const link = make("a", "", make("span", "place", frame.move ? step : ""), make("span", "", ...words));
      const mistake = Review.markAt(story.review, { ...at, step });
      if (mistake) link.lastChild.append(make("small", "", ...Review.sayMark(mistake)));
      if (frame.move && frame.move.seat === (at.viewer ?? frame.move.seat)) link.append(make("span", "place", frame.move.holding.deadwood));
      link.href = address({ ...at, step });
      link.tabIndex = -1; // The arrow keys and the slider reach every move.
      return make("li", "", link);
    });
    $("moves").replaceChildren(...items);
    [...$("sheet").tBodies[0].rows].forEach((row, number) => {
      row.querySelector("a").href = address({ ...at, hand: number, step: lastStep(number) });
    });
  };

  /** In the other leg each bot has the other seat, so the view changes seat to stay with its bot. */
  const drawMirror = ({ twin }) => {
    $("mirror").hash = `hand=${twin ?? 1}${at.viewer === null ? "" : `&as=${1 - at.viewer}`}`;
    $("mirror").textContent = twin ? "Mirrored game" : "Mirrored game, from hand 1";
    const deal = twin ? `Hand ${twin} of the mirrored game has this deal, with the seats swapped.` : "The mirrored game never had this hand's deal.";
    const view = at.viewer === null ? [] : [" It opens as ", Frames.isolated(story.short[at.viewer]), " saw it there."];
    $("mirror-note").replaceChildren(deal, ...view);
  };

  const mark = (items, current) => [...items].forEach((item, number) => (item.ariaCurrent = number === current ? "true" : null));

  /** A long score sheet scrolls within its panel. */
  const markHand = () => {
    const [box, rows] = [$("sheet").parentElement, $("sheet").tBodies[0].rows];
    mark(rows, at.hand);
    box.scrollTop = rows[at.hand].offsetTop - box.clientHeight / 3;
  };

  const draw = () => {
    const hand = story.hands[at.hand];
    const frame = frames[at.hand][at.step];
    const near = at.viewer ?? 0;
    drawSeat($("near"), hand, frame, near);
    drawSeat($("far"), hand, frame, 1 - near);
    drawStacks(frame);
    const ending = frame.showdown ? "showdown" : "forfeit";
    const of = (count) => (at.viewer === null ? ` of ${count}` : "");
    const step = frame.move ? `move ${at.step}${of(hand.moves.length)}` : frame.end ? ending : "the deal";
    $("place").textContent = `Hand ${at.hand + 1}${of(frames.length)} · ${step}`;
    $("caption").replaceChildren(...Frames.say(story, hand, frame, at.viewer));
    const mistake = Review.markAt(story.review, at);
    if (mistake) $("caption").append(" ", ...Review.sayMark(mistake));
    Review.draw($("review"), story, at, address, (place) => pausing(() => go(place))());
    $("to-mistake").hidden = !Review.covers(story.review, at.viewer);

    const toList = at.viewer === null ? `${at.hand}` : address(at);
    if (listed !== toList) listMoves();
    listed = toList;
    drawPrinted(frame);
    hideTheFuture();
    mark($("moves").children, at.step);
    markHand();

    const most = at.viewer === null ? lastStep() : Math.max(USUAL_STEPS, at.step + 1);
    Object.assign($("slider"), { max: most, value: at.step, ariaValueText: step });
    $("back").ariaDisabled = !at.hand && !at.step;
    $("forward").ariaDisabled = atTheEnd();
    for (const button of viewButtons) button.ariaPressed = button.dataset.seat === `${at.viewer ?? ""}`;
    $("permalink").href = address(at);
    $("permalink").textContent = "Link to this move";
    $("address").hidden = true;
    if ($("mirror")) drawMirror(hand);
    if (story.forfeit) $("fault").textContent = Frames.fault(story, at.viewer);
    const asked = frame.move ? !frame.move.forced : frame.end && !frame.showdown && story.forfeit.asked;
    $("ask").hidden = !story.command || !asked;
    $("ask").querySelector("code").textContent = `${story.command} --hand ${at.hand + 1} --move ${at.step} --ask BOT`;
  };

  /** On a phone the caption lies above the buttons. It keeps the height of the longest, so that they never move. */
  const reserveCaption = () => {
    const [caption, shown] = [$("caption"), [...$("caption").childNodes]];
    caption.style.minHeight = "";
    if (!matchMedia("(max-width: 760px)").matches) return;
    const heights = story.hands.flatMap((hand, number) =>
      [frames[number][0], frames[number].at(-1)].map((frame) => {
        caption.replaceChildren(...Frames.say(story, hand, frame, null));
        return caption.getBoundingClientRect().height;
      }),
    );
    caption.replaceChildren(...shown);
    caption.style.minHeight = `${Math.max(...heights)}px`;
  };

  // Moving

  const go = (change) => {
    Object.assign(at, change);
    draw();
    clearTimeout(addressTimer); // Browsers limit how often the address may change, and a held key repeats fast.
    addressTimer = setTimeout(() => history.replaceState(null, "", address(at)), 150);
  };

  const followAddress = () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    clearTimeout(addressTimer);
    at.hand = clamp(parseInt(asked.get("hand"), 10) - 1, frames.length - 1);
    at.step = asked.get("move") === "end" ? lastStep() : clamp(parseInt(asked.get("move"), 10), lastStep());
    at.viewer = ["0", "1"].includes(asked.get("as")) ? Number(asked.get("as")) : null;
    draw();
  };

  const toHand = (hand) => frames[hand] && go({ hand, step: 0 });
  const forward = () => (at.step < lastStep() ? go({ step: at.step + 1 }) : toHand(at.hand + 1));
  const back = () => (at.step ? go({ step: at.step - 1 }) : at.hand && go({ hand: at.hand - 1, step: lastStep(at.hand - 1) }));

  /** After the last comes the end of the game, so that nothing says beforehand whether there is another. */
  const toMistake = () => {
    if (!Review.covers(story.review, at.viewer)) return;
    const from = atTheEnd() ? { ...at, hand: 0, step: 0 } : at;
    const { hand, step } = Review.nextMark(story.review, from) ?? { hand: frames.length - 1, step: lastStep(frames.length - 1) };
    go({ hand, step });
  };

  const fetchReview = async (notice) => {
    try {
      const response = await fetch(notice.dataset.address);
      story.review = await response.json();
    } catch {
      notice.textContent = "The review could not be fetched. Load the page again to retry.";
      return;
    }
    notice.remove();
    listed = "";
    draw();
  };

  const setPlaying = (playing) => {
    clearTimeout(playTimer);
    const tick = () => {
      forward();
      setPlaying(!atTheEnd());
    };
    playTimer = playing ? setTimeout(tick, at.step === lastStep() ? SHOWDOWN_MS : PLAY_MS) : null;
    $("play").ariaLabel = playing ? "Pause" : "Play";
    $("play").querySelector("path").setAttribute("d", playing ? PAUSE_ICON : PLAY_ICON);
  };
  const playOrPause = () => {
    if (!playTimer && atTheEnd()) toHand(0);
    setPlaying(!playTimer);
  };
  const pausing = (action) => () => {
    setPlaying(false);
    action();
  };

  const KEYS = {
    ArrowLeft: pausing(back),
    ArrowRight: pausing(forward),
    Home: pausing(() => go({ step: 0 })),
    End: pausing(() => go({ step: lastStep() })),
    p: pausing(() => toHand(at.hand - 1)),
    n: pausing(() => toHand(at.hand + 1)),
    x: pausing(toMistake),
    " ": playOrPause,
    v: () => go({ viewer: at.viewer === null ? 0 : at.viewer === 0 ? 1 : null }),
    m: () => story.hands[at.hand].twin && $("mirror")?.click(),
  };
  // A button keeps the focus after a click, but Space should press only one that was reached by keyboard.
  let clicked = null;
  document.addEventListener("pointerdown", ({ target }) => (clicked = target.closest("button")));
  document.addEventListener("keyup", (event) => event.key === " " && event.target === clicked && event.preventDefault());
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") clicked = null;
    const action = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const pressesButton = event.key === " " && event.target.closest("button") && event.target !== clicked;
    if (!action || pressesButton || event.target === $("address") || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  const BUTTONS = { "to-deal": "Home", back: "ArrowLeft", play: " ", forward: "ArrowRight", "to-showdown": "End", "to-mistake": "x" };
  for (const [id, key] of Object.entries(BUTTONS)) $(id).addEventListener("click", KEYS[key]);
  for (const button of viewButtons) {
    button.addEventListener("click", () => go({ viewer: button.dataset.seat ? Number(button.dataset.seat) : null }));
  }
  $("slider").addEventListener("input", pausing(() => go({ step: clamp($("slider").valueAsNumber, lastStep()) })));
  $("permalink").addEventListener("click", async (event) => {
    event.preventDefault();
    setPlaying(false);
    const link = $("permalink").href;
    try {
      await navigator.clipboard.writeText(link);
      $("permalink").textContent = "Link copied";
    } catch {
      // There is no clipboard over plain HTTP.
      $("permalink").textContent = "Copy the link below";
      Object.assign($("address"), { hidden: false, value: link }).focus();
      $("address").select();
    }
  });
  document.querySelector(".skip").addEventListener("click", (event) => {
    event.preventDefault(); // Its anchor would take the place out of the address.
    $("main").focus();
  });
  addEventListener("resize", reserveCaption);
  reserveCaption();
  addEventListener("hashchange", pausing(followAddress));
  for (const list of [$("sheet"), $("moves"), $("review")]) {
    list.addEventListener("click", ({ target }) => target.closest("a, svg") && $("felt").scrollIntoView({ block: "nearest" }));
  }
  followAddress();
  if ($("reviewing")) fetchReview($("reviewing"));
}
