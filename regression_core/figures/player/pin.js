// Asks for a caption, and tells the player's host what is on show.

const LONGEST_CAPTION = 500;

function askToPin(player, chart) {
  const { words, root } = player;
  player.pause();
  const field = withAttributes(element("input", ""), { maxlength: LONGEST_CAPTION, autofocus: "" });
  const buttons = [
    button("ls-chip", () => dialog.close(), words.cancel),
    withAttributes(element("button", "ls-chip ls-primary", icon("pin"), words.pin), { type: "submit" }),
  ];
  const form = element(
    "form",
    "",
    element("strong", "", chart === null ? words.pin_view : words.pin_chart),
    element("label", "", words.caption, field),
    element("div", "ls-actions", ...buttons),
  );
  form.method = "dialog";
  form.addEventListener("submit", () => {
    const views = player.panels.map((panel) => panel.viewIndex);
    player.host.pin?.({ value: player.value ?? null, chart, views, caption: field.value });
  });
  // The dialog is outside the player, which a new scene may rebuild while the caption is being typed.
  const dialog = element("dialog", "ls-player ls-dialog", form);
  dialog.style.cssText = root.style.cssText;
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
