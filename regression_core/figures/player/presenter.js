// Full screen, with all charts or one, and the guided tour.

class Presenter {
  constructor(player) {
    Object.assign(this, { player, active: false, chart: null, stop: null });
    player.root.addEventListener("fullscreenchange", () => document.fullscreenElement || this.leave());
  }

  /** Makes the parts that depend on the scene. */
  build() {
    const { scene, words } = this.player;
    if (this.chart >= scene.charts.length) this.chart = null;
    Object.assign(this, { stop: null, beforeTour: null });
    const labelled = (name, onClick) => button(`ls-chip ls-${name}`, onClick, icon(name), words[name]);
    const present = withAttributes(
      labelled("present", () => this.enter(null)),
      { title: words.present_hint },
    );
    const tour = scene.tour.length ? [labelled("tour", () => this.goTo(0))] : [];
    this.actions = element("div", "ls-actions", ...tour, present);
    this.choices = [null, ...scene.charts.keys()].map((chart) =>
      button("ls-tab", () => this.focus(chart), chart === null ? words.all : scene.charts[chart].title),
    );
    const choices = element("div", "ls-tabs", ...(scene.charts.length > 1 ? this.choices : []));
    const leave = iconButton("leave", words, () => this.leave());
    this.header = element("div", "ls-header", element("div", "ls-scene-title", scene.title), choices, leave);
    this.story = withAttributes(element("div", "ls-story"), { "aria-live": "polite" });
    this.count = element("span", "ls-count");
    const [previous, next] = [
      iconButton("previous", words, () => this.step(-1)),
      iconButton("next", words, () => this.step(1)),
    ];
    this.footer = element(
      "div",
      "ls-footer",
      this.story,
      element("div", "ls-steps", previous, this.count, next),
    );
    this.footer.hidden = !scene.tour.length;
  }

  enter(chart) {
    const { root } = this.player;
    this.active = true;
    // Where full screen is refused, the player still covers the window.
    if (!document.fullscreenElement) root.requestFullscreen?.().catch(() => {});
    root.focus();
    this.focus(chart);
  }

  leave() {
    if (!this.active) return;
    Object.assign(this, { active: false, stop: null });
    if (document.fullscreenElement) document.exitFullscreen();
    if (this.beforeTour) this.player.goBack(this.beforeTour);
    else this.player.pause();
    this.beforeTour = null;
    this.focus(null);
  }

  /** A tour only shows its frames. The model stays the one that was chosen before it. */
  get isAtStop() {
    return Boolean(this.beforeTour) && this.player.scene.tour[this.stop]?.frame === this.player.frame;
  }

  focus(chart) {
    this.chart = chart;
    this.arrange();
    this.player.fit();
  }

  arrange() {
    const { root, panels, scene, words } = this.player;
    root.classList.toggle("ls-presenting", this.active);
    root.classList.toggle("ls-single", this.chart !== null);
    for (const panel of panels) panel.root.hidden = this.chart !== null && this.chart !== panel.index;
    this.choices.forEach((choice, i) => choice.setAttribute("aria-pressed", i - 1 === (this.chart ?? -1)));
    const stop = scene.tour[this.stop];
    this.story.replaceChildren(
      ...(stop ? [element("strong", "", stop.title), stop.caption] : [element("small", "", words.keys)]),
    );
    this.count.textContent = stop ? `${this.stop + 1} / ${scene.tour.length}` : words.tour;
    root.classList.toggle("ls-touring", Boolean(stop));
  }

  goTo(index) {
    const stop = this.player.scene.tour[index];
    this.stop = index;
    this.beforeTour ??= { frame: this.player.frame, extra: this.player.extra };
    // A caption speaks of its chart's first view.
    const panel = this.player.panels[stop.chart];
    if (panel?.viewIndex) panel.setView(0);
    this.enter(stop.chart);
    if (this.player.control) this.player.glide(stop.frame);
  }

  /** A clicker's step: through the tour, or without one along the control. */
  step(direction) {
    const { scene, control, frame } = this.player;
    if (scene.tour.length) this.goTo(clamp((this.stop ?? -1) + direction, 0, scene.tour.length - 1));
    else if (control) {
      const last = control.values.length - 1;
      this.player.glide(clamp(frame + direction * Math.ceil(last / 10), 0, last));
    }
  }

  /** Returns whether the key was one of the presenter's. */
  press({ key }) {
    if (key === "f" || key === "F") this.active ? this.leave() : this.enter(null);
    else if (!this.active) return false;
    // A clicker sends F5 to start the slides, and the browser would reload.
    else if (key === "F5") this.enter(this.chart);
    else if (key === "Escape") this.leave();
    else if (key === "PageDown" || key === "PageUp") this.step(key === "PageDown" ? 1 : -1);
    else if (/^\d$/.test(key) && key <= this.player.panels.length) this.focus(key === "0" ? null : key - 1);
    else return false;
    return true;
  }
}
