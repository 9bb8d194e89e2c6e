// The ladder's forms: sending a file with its progress, asking before a revocation, and this site's own address.
// An element with data-own belongs to this script, so follow.js leaves it alone.
"use strict";

{
  const REVOKED = "Your access has ended, so the file was not sent. Join again in another tab, then press Upload: it is still chosen.";
  const CUT_OFF = "The connection broke, so the file was not received. Press Upload to try again.";

  const send = async (form) => {
    const [bar, said, button] = ["progress", "[role=status]", "button"].map((part) => form.querySelector(part));
    const finish = (problem) => {
      bar.hidden = true;
      button.disabled = false;
      said.textContent = problem;
      said.className = "bad";
    };
    Object.assign(bar, { hidden: false, value: 0 });
    Object.assign(said, { textContent: "Sending…", className: "" });
    button.disabled = true;
    // Asked first, since a browser may hide the answer of a server that stops listening to a long file.
    const mayEnter = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    if (mayEnter?.status === 401) return finish(REVOKED);

    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => {
      bar.value = loaded / total;
      said.textContent = `Sent ${(loaded / 2 ** 20).toFixed(1)} of ${(total / 2 ** 20).toFixed(1)} MiB`;
    };
    request.addEventListener("error", () => finish(CUT_OFF));
    request.onload = () => {
      if (request.status === 200) return location.assign(request.responseURL);
      const refusal = request.response?.querySelector("main [role=alert]")?.textContent;
      finish(request.status === 401 ? REVOKED : (refusal ?? `The server answered ${request.status}. Try again, or tell the organiser.`));
    };
    request.open("POST", form.action);
    request.responseType = "document";
    request.send(new FormData(form));
  };

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.dataset.question && !confirm(form.dataset.question)) event.preventDefault();
    if (form.querySelector("input[type=file]")) {
      event.preventDefault();
      send(form);
    }
  });

  document.addEventListener("change", ({ target }) => {
    if (!target.dataset.largest) return;
    target.setCustomValidity(target.files[0]?.size > Number(target.dataset.largest) ? target.dataset.refusal : "");
    target.reportValidity();
  });

  // Behind a proxy, only the browser knows the prefix.
  for (const place of document.querySelectorAll("[data-address]")) place.textContent = new URL(place.dataset.address, location.href);
}
