// What Streamlit has no setting for: the cookie, the page's language, undo keys, and some repairs.

const DOUBLE_CLICK_MS = 500;

/** The first click redraws the page, so the second would press whatever has come to be there. */
function ignoreSecondClicks() {
  let last = { time: -Infinity };
  const listener = (event) => {
    if (!event.target.closest?.("[data-testid=stButton]") || event.target.closest(".st-key-history")) return;
    const isNear = Math.hypot(event.clientX - last.x, event.clientY - last.y) < 6;
    if (event.detail > 1 || (event.detail && isNear && event.timeStamp - last.time < DOUBLE_CLICK_MS))
      event.stopPropagation();
    last = { time: event.timeStamp, x: event.clientX, y: event.clientY };
  };
  window.addEventListener("click", listener, true);
}

function listenForUndo() {
  const entered = new WeakMap();
  const listener = (event) => {
    const key = event.key?.toLowerCase();
    if (key === "enter") entered.set(event.target, event.target.value);
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
    // Text that is being typed has an undo of its own.
    if (event.target.matches("textarea, input:is([type=text], [type=number]):not([role=combobox])")) {
      if (entered.get(event.target) !== event.target.value) return;
      event.target.blur();
    }
    event.preventDefault();
    document.querySelector(`.st-key-${key === "y" || event.shiftKey ? "redo" : "undo"} button`)?.click();
  };
  window.addEventListener("keydown", listener, true);
}

/** Streamlit adds a step to the history for each change of the query, and Back would never leave the page. */
function keepOneStepForEachPage() {
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) =>
    new URL(address, location.href).pathname === location.pathname
      ? history.replaceState(state, title, address)
      : push(state, title, address);
}

/** Streamlit names a widget by its label's Markdown, in which `plain` has escaped all punctuation. */
function unescapeNames() {
  const repaired = new WeakMap();
  const escaped = '[aria-label*="\\\\"]:not(.ls-player *, [data-tag] *)';
  const repair = (node) => {
    const name = node.getAttribute("aria-label");
    if (repaired.get(node) === name) return;
    repaired.set(node, name.replace(/\\([!-/:-@[-`{-~])/g, "$1").replaceAll("\u2060", ""));
    node.setAttribute("aria-label", repaired.get(node));
  };
  const search = (part) => {
    if (!(part instanceof HTMLElement)) return;
    if (part.matches(escaped)) repair(part);
    part.querySelectorAll(escaped).forEach(repair);
  };
  const follow = (change) => (change.attributeName ? [change.target] : change.addedNodes).forEach(search);
  const watched = { subtree: true, childList: true, attributeFilter: ["aria-label"] };
  new MutationObserver((changes) => changes.forEach(follow)).observe(document.body, watched);
  search(document.body);
}

export default function ({ data, setStateValue }) {
  document.documentElement.lang = data.language;
  window.lambdascopeHasPins = data.has_pins;
  const owner = document.cookie.match(new RegExp(`(?:^|; )${data.cookie}=([0-9a-f]{32})(?:;|$)`))?.[1];
  const secure = location.protocol === "https:" ? "; Secure" : "";
  // On a hub, other paths of this host are other people's servers, and must not be sent the secret.
  const path = new URL(".", performance.getEntriesByType("navigation")[0].name).pathname;
  if (!owner) document.cookie = `${data.cookie}=${data.owner}; Path=${path}; SameSite=Strict${secure}`;
  else if (owner !== data.owner) setStateValue("owner", owner);
  if (window.lambdascopeIsSetUp) return;
  window.lambdascopeIsSetUp = true;
  ignoreSecondClicks();
  listenForUndo();
  keepOneStepForEachPage();
  unescapeNames();
  explainWords(() => window.lambdascopeWords ?? []);
}
