// Decides whose a key is: the page's, the presenter's or the control's.

const TAKES_TEXT = "input, textarea, select, [contenteditable], [role=combobox], [role=grid], canvas";

function routeKey(player, event) {
  const { root, presenter, scene } = player;
  const { target, key } = event;
  if (!scene || event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = target.matches?.(TAKES_TEXT);
  if (presenter.active || root.contains(target)) {
    // Streamlit reruns on R and opens a dialog on C.
    event.stopPropagation();
    if (isTyping && !key.startsWith("Page") && key !== "Escape") return;
    if (presenter.press(event) || pressControl(player, event)) event.preventDefault();
    return;
  }
  // F works from anywhere on the page, for its first player.
  const isFirst = document.querySelector(".ls-player") === root && !document.querySelector(".ls-presenting");
  if (isFirst && !isTyping && !target.closest?.(".ls-player")) presenter.press(event);
}

function pressControl(player, event) {
  const { control, presenter } = player;
  if (!control) return false;
  const hasKeys = presenter.active || event.target === control.track;
  if (event.key === " " && hasKeys) {
    player.togglePlay();
    return true;
  }
  return (hasKeys || /^Arrow(Left|Right)$/.test(event.key)) && control.press(event);
}
