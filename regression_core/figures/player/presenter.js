// Full screen, with all charts or one, and the stops of a tour or a talk.

const SMALL_WIDTH = 680;
const SMALL_HEIGHT = 500;
const SWIPE_PX = 50;
// Clickers send one pair of these or another.
const STEP_KEYS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };

/** The whole page takes the screen, so that one player can hand over to another without asking again. */
function takeScreen() {
  document.documentElement.classList.add("ls-covered");
  // Where full screen is refused, the player still covers the window.
  if (!document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
}

function giveScreenBack() {
  document.documentElement.classList.remove("ls-covered");
  if (document.fullscreenElement) document.exitFullscreen();
}

class Presenter {
  constructor(player) {
    // `turn` is the chart on show where the screen has room for only one of them.
    Object.assign(this, { player, active: false, chart: null, turn: 0, stop: null });
    this.listenForSwipes();
  }

  get stops() {
    return this.player.host.stops ?? this.player.scene.tour;
  }

  get isSmall() {
    return window.innerWidth < SMALL_WIDTH || window.innerHeight < SMALL_HEIGHT;
  }

  get takesTurns() {
    return this.active && this.isSmall && this.chart === null && this.player.panels.length > 1;
  }

  /** The one chart on show, or null for all. */
  get shown() {
    return this.takesTurns ? this.turn : this.chart;
  }

  /** Whether a step leads anywhere but along the control. */
  get hasSteps() {
    return Boolean(this.stops.length || this.player.host.leadsOn?.());
  }

  /** A tour only shows its frames. The model stays the one that was chosen before it. */
  get isAtStop() {
    const [stop, { frame, extra }] = [this.stops[this.stop], this.player];
    return stop?.frame === frame && extra === (stop.extra ?? null);
  }

  /** Makes the parts that depend on the scene. */
  build() {
    const { scene, words, host } = this.player;
    if (this.chart >= scene.charts.length) this.chart = null;
    if (this.turn >= scene.charts.length) this.turn = 0;
    if (!host.stops) this.stop = null;
    this.beforeTour = null;
    const chip = (name, onClick) => button(`ls-chip ls-${name}`, onClick, icon(name), words[name]);
    const pin = iconButton("pin", words, () => askToPin(this.player, null));
    const tour = scene.tour.length ? [chip("tour", () => this.goTo(0))] : [];
    const present = withAttributes(
      chip("present", () => this.present()),
      { title: words.present_hint },
    );
    this.actions = element("div", "ls-actions", pin, ...tour, present);
    this.choices = [null, ...scene.charts.keys()].map((chart) =>
      button("ls-tab", () => this.choose(chart), chart === null ? words.all : scene.charts[chart].title),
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
    this.told = null;
  }

  present() {
    if (!this.player.host.startTalk?.()) this.enter(null);
  }

  enter(chart) {
    const wasActive = this.active;
    Object.assign(this, { active: true, turn: 0 });
    takeScreen();
    this.focus(chart);
    this.player.root.focus();
    if (!wasActive) this.player.host.onPresenting?.(true);
  }

  /** With `handsOver`, another player goes on presenting. */
  leave(handsOver = false) {
    if (!this.active) return;
    Object.assign(this, { active: false, stop: null });
    if (this.beforeTour) this.player.goBack(this.beforeTour);
    else this.player.pause();
    this.beforeTour = null;
    if (!this.player.host.stops) this.focus(null);
    if (handsOver) return;
    giveScreenBack();
    this.player.host.onPresenting?.(false);
  }

  choose(chart) {
    if (!this.takesTurns || chart === null) return this.focus(chart);
    this.turn = chart;
    this.focus(null);
  }

  focus(chart) {
    this.chart = chart;
    this.player.fit();
  }

  arrange() {
    const { shown, player } = this;
    const { root, panels } = player;
    root.classList.toggle("ls-presenting", this.active);
    root.classList.toggle("ls-small", this.active && this.isSmall);
    root.classList.toggle("ls-single", shown !== null);
    for (const panel of panels) panel.root.hidden = shown !== null && shown !== panel.index;
    this.choices.forEach((choice, i) => choice.setAttribute("aria-pressed", i - 1 === (shown ?? -1)));
    this.tell();
  }

  /** Writes the stop's caption. One that quotes its frame's figures gives way once the control has moved. */
  tell() {
    const { root, words, isGliding, control, panels } = this.player;
    const stop = this.stops[this.stop];
    const hasStrayed = Boolean(stop && control && !isGliding && !this.isAtStop);
    const told = String([this.stop, this.stops.length, hasStrayed, this.takesTurns && this.turn, this.active]);
    if (told === this.told) return;
    this.told = told;
    const isTouch = matchMedia("(pointer: coarse)").matches;
    const hint = isTouch ? words.touch : this.hasSteps ? words.keys : words.keys_without_steps;
    const parts = stop ? [] : [element("small", "", hint)];
    if (stop?.title) parts.push(element("strong", "", stop.title));
    if (stop?.caption) parts.push(hasStrayed && stop.quotes_frame ? words.strayed : stop.caption);
    if (stop?.caption && hasStrayed) parts.push(button("ls-action", () => this.goTo(this.stop), words.back));
    this.story.replaceChildren(...parts);
    const [place, total] = stop ? [this.stop, this.stops.length] : [this.turn, panels.length];
    const isCounted = stop || this.takesTurns;
    this.count.textContent = isCounted ? `${place + 1} / ${total}` : this.stops.length ? words.tour : "";
    root.classList.toggle("ls-touring", Boolean(stop?.caption));
  }

  goTo(index, direction = 1) {
    const { player } = this;
    const stop = this.stops[index];
    const scene = stop.scene ?? player.scene;
    const turn = direction < 0 ? Math.max(scene.charts.length - 1, 0) : 0;
    Object.assign(this, { stop: index, active: true, chart: stop.chart, turn, told: null });
    takeScreen();
    if (scene !== player.scene) player.load(scene, player.words, stop);
    else {
      this.beforeTour ??= { frame: player.frame, extra: player.extra };
      // A caption speaks of particular views of the charts.
      player.panels.forEach((panel, i) => {
        const wanted = viewAt(stop, panel.chart, i);
        if (wanted !== panel.viewIndex) panel.setView(wanted);
      });
      if (player.control) player.glide(stop.frame, stop.extra ?? null);
      player.fit();
    }
    player.root.focus();
  }

  /** A clicker's step: to the next chart that had no room, to the next stop, or else along the control. */
  step(direction) {
    const { control, frame, panels, host } = this.player;
    const next = (this.stop ?? -1) + direction;
    if (this.takesTurns && panels[this.turn + direction]) this.choose(this.turn + direction);
    else if (this.stops[next]) this.goTo(next, direction);
    else if (host.leadsOn?.()) host.stepOn(direction);
    else if (control && !this.stops.length) {
      const last = control.values.length - 1;
      this.player.glide(clamp(frame + direction * Math.ceil(last / 10), 0, last));
    }
  }

  /** Returns whether the key was one of the presenter's. */
  press({ key, shiftKey }) {
    const isStep = key in STEP_KEYS && (key.startsWith("Page") || (this.hasSteps && !shiftKey));
    if (key === "f" || key === "F") this.active ? this.leave() : this.present();
    else if ((key === "p" || key === "P") && this.player.host.pin) askToPin(this.player, this.chart);
    else if (!this.active) return false;
    // A clicker sends F5 to start the slides, and the browser would reload.
    else if (key === "F5") takeScreen();
    else if (key === "Escape") this.leave();
    else if (isStep) this.step(STEP_KEYS[key]);
    else if (/^\d$/.test(key) && key <= this.player.panels.length) this.choose(key === "0" ? null : key - 1);
    else return false;
    return true;
  }

  listenForSwipes() {
    const { root } = this.player;
    const options = { capture: true, passive: true };
    let start = null;
    const begin = ({ touches, target }) => {
      const scroller = target.closest(".ls-tabs, .ls-sheet");
      const isTaken = target.closest(".ls-track") || scroller?.scrollWidth > scroller?.clientWidth;
      start = this.active && touches.length === 1 && !isTaken ? touches[0] : null;
    };
    const end = ({ changedTouches: [touch] }) => {
      if (!start) return;
      const [across, down] = [touch.clientX - start.clientX, touch.clientY - start.clientY];
      if (Math.abs(across) > Math.max(SWIPE_PX, 2 * Math.abs(down))) this.step(-Math.sign(across));
    };
    root.addEventListener("touchstart", begin, options);
    root.addEventListener("touchend", end, options);
  }
}

/** The view in which a stop shows the chart at this index. */
function viewAt(stop, chart, index) {
  return chart.views[stop.views[index]] ? stop.views[index] : chart.opening;
}
