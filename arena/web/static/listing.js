// In an export there is no server to filter and page a list of games, so this does it, from the same query string.
"use strict";

for (const table of document.querySelectorAll("table.games")) {
  const query = new URLSearchParams(location.search);
  const filters = [...document.querySelectorAll(".filters select")].filter((select) => query.get(select.name));
  for (const select of filters) select.value = query.get(select.name);

  const rows = [...table.tBodies[0].rows];
  const matching = rows.filter((row) => filters.every(({ name }) => row.dataset[name] === query.get(name)));
  const size = Number(table.dataset.pageSize);
  const pages = Math.max(1, Math.ceil(matching.length / size));
  const page = Math.min(pages, Math.max(1, parseInt(query.get("page"), 10) || 1));
  table.tBodies[0].replaceChildren(...matching.slice((page - 1) * size, page * size));
  if (filters.length) document.getElementById("count").append(` The filter keeps ${matching.length} of them.`);

  const part = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const step = (textContent, to) => {
    if (to === page || to < 1 || to > pages) return part("span", { textContent, className: "off" });
    query.set("page", to);
    return part("a", { textContent, href: `?${query}#games` });
  };
  if (pages > 1) {
    const pager = part("nav", { className: "pager", ariaLabel: "Pages" });
    const place = part("span", { className: "place", textContent: `Page ${page} of ${pages}` });
    pager.append(step("First", 1), step("Previous", page - 1), place, step("Next", page + 1), step("Last", pages));
    table.parentElement.after(pager);
  }
}
