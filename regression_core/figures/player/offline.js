// Starts every scene that `embed` put in an offline page, and the talk of a page that has one.

const isPageDark = () => isDark(getComputedStyle(document.body).backgroundColor);

function offerTalk(source) {
  const { stops, scenes, words } = JSON.parse(source.textContent);
  const talk = new Talk();
  const start = (place) => Object.assign(talk, { dark: isPageDark() }).start(place);
  talk.take(window.Plotly, words, stops, scenes);
  for (const opener of document.querySelectorAll("[data-place]"))
    opener.addEventListener("click", () => start(opener.dataset.place));
  window.addEventListener("keydown", (event) => {
    const isStart = ["f", "F", "F5", "PageDown", "ArrowRight"].includes(event.key);
    if (!isStart || talk.player || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    start(null);
  });
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("script.ls-deck").forEach(offerTalk);
  for (const holder of document.querySelectorAll(".ls-embed")) {
    const { scene, words } = JSON.parse(holder.firstElementChild.textContent);
    const player = new Player(holder, window.Plotly);
    player.dark = isPageDark();
    player.load(decode(scene), words);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      player.dark = isPageDark();
      player.fit();
    });
  }
});
