// Light or dark: the system's choice until the button overrides it. Loaded before the page is drawn, to avoid a flash.
"use strict";

{
  const KEY = "gin-arena-theme";
  const root = document.documentElement;
  const ifStorageAllowed = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };

  const saved = ifStorageAllowed((storage) => storage.getItem(KEY));
  if (saved) root.dataset.theme = saved;

  document.addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const current = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = current === "dark" ? "light" : "dark";
    ifStorageAllowed((storage) => storage.setItem(KEY, root.dataset.theme));
  });
}
