// The address bar, downloads, and the return of a lost connection.

import { Outbox } from "./events.js";

const fetched = new Set();
const outbox = new Outbox();

const app = document.querySelector("[data-test-connection-state]");
new MutationObserver(() => {
  // Streamlit would greet a new session with the address as it was loaded. This has it look again.
  if (app.dataset.testConnectionState !== "CONNECTED") dispatchEvent(new PopStateEvent("popstate"));
  // A new session knows no widgets until it has drawn the page, and would lose the first click.
  else if (outbox.deliver) outbox.send("reconnected", true);
}).observe(app, { attributeFilter: ["data-test-connection-state"] });

export function mountPage(component) {
  const { data } = component;
  outbox.update(component);
  // In place, so that Back leads to the last page and not through every change on this one.
  history.replaceState(history.state, "", `?${data.query}`);
  for (const token of data.downloads.filter((each) => !fetched.has(each))) {
    fetched.add(token);
    const href = new URL(`download/${token}`, import.meta.url);
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  }
}
