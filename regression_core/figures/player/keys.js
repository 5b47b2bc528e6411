// Decides whose a key is: the page's, the presenter's or the control's.

const TAKES_TEXT = "input, textarea, select, [contenteditable], [role=combobox], [role=grid], canvas";

function routeKey(player, event) {
  const { root, presenter, scene } = player;
  const { target, key } = event;
  if (!scene || event.ctrlKey || event.metaKey || event.altKey) return;
  // Streamlit reruns on R and opens a dialog on C.
  if (target.closest?.(".ls-dialog")) return event.stopPropagation();
  const isTyping = target.matches?.(TAKES_TEXT);
  if (presenter.active || root.contains(target)) {
    // A step may hand over to another player, which must not take the same key as its own.
    event.stopImmediatePropagation();
    if (isTyping && !key.startsWith("Page") && key !== "Escape") return;
    if (presenter.press(event) || pressControl(player, event)) event.preventDefault();
    return;
  }
  // F and P work from anywhere on the page, for its first player.
  const isFirst = document.querySelector(".ls-player") === root && !document.querySelector(".ls-presenting");
  if (!isFirst || isTyping || target.closest?.(".ls-player") || !presenter.press(event)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function pressControl(player, event) {
  const { control, presenter } = player;
  if (!control) return false;
  const hasKeys = presenter.active || event.target === control.track;
  if (event.key === " " && hasKeys) {
    player.togglePlay();
    return true;
  }
  // Where plain arrows are a clicker's steps, Shift makes them the control's, without its longer stride.
  const shiftKey = event.shiftKey && !(presenter.active && presenter.hasSteps);
  return (hasKeys || /^Arrow(Left|Right)$/.test(event.key)) && control.press({ key: event.key, shiftKey });
}
