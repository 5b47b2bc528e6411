// Explains the statistical word under a resting pointer. The page's own text is left as it is.

const REST_BEFORE_EXPLAINING_MS = 350;
const NOT_EXPLAINED = ".ls-presenting, .ls-plot, [title], [role=option], [data-tag]";

/** The longest known word at the pointer, as its range and its explanation. */
function wordAt({ target, clientX, clientY }, known) {
  const isHere = ({ left, right, top, bottom }) =>
    left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
  const texts = [...target.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
  for (const [pattern, explanation] of known)
    for (const text of texts)
      for (const match of text.data.matchAll(new RegExp(pattern, "gi"))) {
        const range = new Range();
        range.setStart(text, match.index);
        range.setEnd(text, match.index + match[0].length);
        const box = [...range.getClientRects()].find(isHere);
        if (box) return { range, box, explanation };
      }
}

function explainWords(known) {
  const tip = Object.assign(document.createElement("div"), { className: "word-tip", role: "tooltip" });
  let timer;
  const hide = () => {
    clearTimeout(timer);
    if (!tip.isConnected) return;
    tip.remove();
    CSS.highlights?.delete("explained");
  };
  const show = (event) => {
    const word = !event.target.closest(NOT_EXPLAINED) && wordAt(event, known());
    if (!word) return;
    tip.textContent = word.explanation;
    document.body.append(tip);
    const { left, top, bottom } = word.box;
    const fitsBelow = bottom + tip.offsetHeight + 16 < innerHeight;
    tip.style.left = `${Math.max(Math.min(left, innerWidth - tip.offsetWidth - 8), 8)}px`;
    tip.style.top = `${fitsBelow ? bottom + 8 : top - tip.offsetHeight - 8}px`;
    CSS.highlights?.set("explained", new Highlight(word.range));
  };
  // A tap also sends this event, so a phone gets the explanation too.
  document.addEventListener("mousemove", (event) => {
    hide();
    if (!event.buttons) timer = setTimeout(show, REST_BEFORE_EXPLAINING_MS, event);
  });
  for (const ending of ["keydown", "scroll", "pointerdown"]) window.addEventListener(ending, hide, true);
  document.documentElement.addEventListener("mouseleave", hide);
  // The click of a button may redraw what was to be explained.
  window.addEventListener("click", ({ target }) => target.closest?.("button, a") && hide(), true);
}
