// Starts every scene that `embed` put in an offline page.

document.addEventListener("DOMContentLoaded", () => {
  for (const holder of document.querySelectorAll(".ls-embed")) {
    const { scene, words } = JSON.parse(holder.firstElementChild.textContent);
    const player = new Player(holder, window.Plotly);
    const isPageDark = () => isDark(getComputedStyle(document.body).backgroundColor);
    player.dark = isPageDark();
    player.load(decode(scene), words);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      player.dark = isPageDark();
      player.fit();
    });
  }
});
