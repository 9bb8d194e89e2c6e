// Keeps a live page current: fetches it again, and changes only what differs, so that focus and scrolling stay put.
"use strict";

{
  const EVERY_MS = 2000;
  const PATIENCE_MS = 15000;
  let last = "";

  const update = (node, fresh) => {
    if (node.isEqualNode(fresh)) return;
    if (node.dataset?.own && node.dataset.own === fresh.dataset?.own) return; // Another script, or the reader, is using it.
    if (node.nodeName !== fresh.nodeName || node.nodeType !== Node.ELEMENT_NODE) {
      node.replaceWith(fresh);
      return;
    }
    for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of fresh.attributes) node.setAttribute(name, value);
    const children = [...node.childNodes];
    const wanted = [...fresh.childNodes];
    wanted.forEach((child, at) => (children[at] ? update(children[at], child) : node.append(child)));
    for (const extra of children.slice(wanted.length)) extra.remove();
  };

  const refresh = async () => {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status >= 500) throw new Error(response.statusText);
    // A refusal's page says what has happened. A file that has been chosen is not taken from its form for that.
    if (!response.ok && document.querySelector("input[type=file]")?.files.length) return;
    const text = await response.text();
    if (text === last) return;
    last = text;
    const page = new DOMParser().parseFromString(text, "text/html");
    document.title = page.title;
    update(document.querySelector("main"), page.querySelector("main"));
  };

  const follow = async () => {
    const began = performance.now();
    if (!document.hidden) {
      const answered = await refresh().then(() => true, () => false);
      document.getElementById("offline").hidden = answered;
    }
    // A slow answer means a busy machine, probably the one whose bots are on the clock, so ask less often.
    setTimeout(follow, Math.min(PATIENCE_MS, Math.max(EVERY_MS, 20 * (performance.now() - began))));
  };
  setTimeout(follow, EVERY_MS);
}
