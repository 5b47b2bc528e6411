// Plays a scene (see scene.py). It holds no statistics: it only chooses a frame and draws it.
//
//   const player = new Player(holder, Plotly, host);
//   player.load(decode(packed), words);
//
// The host may have any of these:
//
//   report(news)        hears {value, mark} when the control rests or is typed into, {point} and {action}
//   pin(shown)          hears {value, chart, views, caption}
//   stops               those of a talk, in place of the scene's tour
//   onPresenting(isOn)
//   startTalk()         returns whether a talk has taken the place of presenting this scene
//   leadsOn()           returns whether a clicker's steps go to `stepOn(direction)`

const REST_MS = 200;
const PLAY_MS = 8000;
const GLIDE_MS = 2400;

// A scene that is loaded again gets its charts back as they were drawn.
const panelsOf = new WeakMap();

class Player {
  constructor(holder, Plotly, host = {}) {
    Object.assign(this, {
      Plotly,
      host,
      panels: [],
      frame: 0,
      extra: null,
      dark: false,
      held: false,
      stale: new Set(),
    });
    this.root = withAttributes(element("div", "ls-player"), { tabindex: -1 });
    this.root.player = this;
    holder.append(this.root);
    this.presenter = new Presenter(this);
    this.observer = new ResizeObserver(() => {
      clearTimeout(this.fitTimer);
      this.fitTimer = setTimeout(() => this.fit(), 60);
    });
    this.keyListener = (event) => routeKey(this, event);
    window.addEventListener("keydown", this.keyListener, true);
    this.printListener = () => this.panels.forEach((panel) => panel.settle());
    window.addEventListener("beforeprint", this.printListener);
    this.screenListener = () => document.fullscreenElement || this.presenter.leave();
    document.addEventListener("fullscreenchange", this.screenListener);
  }

  /** `cue` is where to open: a stop of a talk, or what the method of that name takes. */
  load(scene, words, cue = null) {
    this.root.classList.toggle("ls-pinnable", Boolean(this.host.pin));
    const stop = cue?.scene && cue;
    // Outside a talk, only a view that the visitor turned to outlasts its scene.
    const views = stop
      ? scene.charts.map((chart, i) => chart.views[viewAt(stop, chart, i)].name)
      : this.panels.map(({ view, viewIndex, chart }) => viewIndex !== chart.opening && view.name);
    const before = this.control;
    const keepsPlace = scene.control && !stop && (cue || before?.label === scene.control.label);
    const value = cue?.value ?? this.value;
    const hadFocus = this.root.contains(document.activeElement);
    this.clear();
    Object.assign(this, { scene, words, extra: null, held: false });
    this.control = scene.control && new Slider(this, scene.control);
    this.frame = keepsPlace ? this.control.frameAt(this.control.shareOf(value)) : (scene.control?.start ?? 0);
    if (stop) Object.assign(this, { frame: stop.frame, extra: stop.extra });
    else if (cue?.frame) this.extra = decode(cue.frame);
    this.panels = panelsOf.get(scene) ?? scene.charts.map((chart, i) => new ChartPanel(chart, i, words));
    panelsOf.set(scene, this.panels);
    this.panels.forEach((panel, i) => panel.join(this, views[i]));
    // Done to the charts once they are on the page, this would have all their styles worked out twice.
    this.suit();
    this.build();
    this.describeFrame();
    if (hadFocus) this.root.focus({ preventScroll: true });
    this.fit(true);
  }

  build() {
    const { scene, root, presenter } = this;
    presenter.build();
    this.figures = scene.readouts.map(({ colour, texts }) => {
      // Room for the longest text keeps its neighbours still.
      const width = Math.max(...texts.map((text) => text.replace(/[ .,]/g, "").length / 2 + text.length / 2));
      return withAttributes(element("b", ""), { style: `color: var(--ls-${colour}); min-width: ${width}ch` });
    });
    const readouts = scene.readouts.map(({ label }, i) =>
      element("div", "ls-readout", element("span", "", label), this.figures[i]),
    );
    const status = element("div", "ls-status", element("div", "ls-readouts", ...readouts), presenter.actions);
    status.hidden = !this.control && !readouts.length;
    this.caption = element("div", "ls-caption");
    this.caption.hidden = !scene.captions.length;
    this.sheet = scene.sheet && sheetElement(scene.sheet);
    const grid = this.sheet ?? element("div", "ls-grid", ...this.panels.map((panel) => panel.root));
    const bar = element("div", "ls-bar", ...(this.control ? [this.control.root] : []), status);
    bar.hidden = status.hidden;
    root.replaceChildren(presenter.header, bar, grid, this.caption, presenter.footer);
    root.classList.toggle("ls-fills", scene.row_height === null);
    root.style.setProperty("--ls-columns", scene.widths.map((share) => `minmax(0, ${share}fr)`).join(" "));
    root.style.setProperty("--ls-row", scene.row_height);
    // The page grows when something appears above the player.
    const page = root.closest("[data-testid=stMainBlockContainer]") ?? document.body;
    const stages = this.sheet ? [this.sheet] : this.panels.map((panel) => panel.stage);
    for (const watched of [page, ...stages]) this.observer.observe(watched);
  }

  clear() {
    this.stopMotion();
    this.observer.disconnect();
    this.stale.clear();
    for (const timer of [this.restTimer, this.fitTimer, this.reportTimer]) clearTimeout(timer);
    this.reportTimer = null;
  }

  destroy() {
    this.clear();
    if (this.presenter.active) giveScreenBack();
    document.removeEventListener("fullscreenchange", this.screenListener);
    window.removeEventListener("keydown", this.keyListener, true);
    window.removeEventListener("beforeprint", this.printListener);
    this.root.remove();
  }

  /** Redraws each chart whose size or look has changed. */
  fit(isNew = false) {
    this.presenter.arrange();
    this.suit();
    if (this.sheet) fitSheet(this.sheet);
    // All are measured first, since each measurement after a drawing would lay the page out again.
    const changed = this.panels.filter((panel) => panel.measure() || isNew);
    for (const panel of changed) panel.refresh();
  }

  /** Suits type, lines and colours to the screen. */
  suit() {
    const { root, presenter } = this;
    const room = Math.min(root.clientWidth / 1050, window.innerHeight / 740);
    const scale = Number(
      (presenter.active
        ? Math.max(1.1 * room, root.clientWidth > 900 && !presenter.isSmall ? 1.15 : 1)
        : clamp(room, 1, 1.25)
      ).toFixed(2),
    );
    const isAlone = presenter.active && (presenter.chart !== null || this.panels.length === 1);
    const chartScale = isAlone && !presenter.isSmall ? 1.35 * scale : scale;
    this.look = new Look(
      this.scene.theme,
      this.dark,
      chartScale,
      presenter.active ? 1.25 * chartScale : chartScale,
    );
    for (const [role, colour] of Object.entries(this.look.palette))
      root.style.setProperty(`--ls-${role}`, colour);
    Object.assign(root.style, { fontSize: `${14 * scale}px`, fontFamily: this.look.font });
    if (!presenter.active) root.style.setProperty("--ls-reserve", `${this.reserve()}px`);
    root.classList.toggle("ls-narrow", root.clientWidth < SMALL_WIDTH);
  }

  /** The window's height that is not the scene's. One that starts near the top of the page ends on its first screen. */
  reserve() {
    let top = this.root.getBoundingClientRect().top;
    for (let parent = this.root.parentElement; parent; parent = parent.parentElement) top += parent.scrollTop;
    return Math.max(this.scene.reserve, top < window.innerHeight / 3 ? Math.round(top) + 6 : 0);
  }

  get value() {
    return this.extra?.value ?? this.control?.values[this.frame];
  }

  get isMoving() {
    return Boolean(this.held || this.motion);
  }

  get isBusy() {
    return this.isMoving || Boolean(this.reportTimer);
  }

  describeFrame() {
    const { scene, frame, extra } = this;
    this.control?.update(frame, extra);
    this.figures.forEach((figure, i) =>
      setText(figure, extra?.readouts[i] ?? scene.readouts[i].texts[frame]),
    );
    setText(this.caption, extra?.caption ?? scene.captions[frame] ?? "");
    this.presenter.tell();
  }

  show(frame, extra = null) {
    if (frame === this.frame && extra === this.extra) return;
    Object.assign(this, { frame, extra });
    this.describeFrame();
    for (const panel of this.panels) panel.paint();
    this.rest(this.panels.filter((panel) => panel.view.layers.length));
  }

  /** Hands charts back to plotly once nothing moves; one at a time, so that a new drag is not kept waiting. */
  rest(panels = [], delay = REST_MS) {
    for (const panel of panels) this.stale.add(panel);
    clearTimeout(this.restTimer);
    if (this.isMoving || !this.stale.size) return;
    this.restTimer = setTimeout(() => {
      const [panel] = this.stale;
      this.stale.delete(panel);
      panel.rest();
      this.rest([], 10);
    }, delay);
  }

  /** Goes to a value that the host chose, or to the frame that it solved for one. */
  cue({ value, frame }) {
    if (this.control && value !== this.value) {
      this.show(this.control.frameAt(this.control.shareOf(value)), frame && decode(frame));
    }
  }

  report(news) {
    this.presenter.beforeTour = null;
    this.host.report?.(news);
  }

  hold() {
    this.stopMotion();
    this.held = true;
    this.rest();
  }

  release(delay = 0, mark = null) {
    this.held = false;
    this.rest();
    this.presenter.tell();
    clearTimeout(this.reportTimer);
    this.reportTimer = setTimeout(() => {
      this.reportTimer = null;
      const isOnlyShown = this.presenter.beforeTour && this.presenter.isAtStop;
      if (!this.isBusy && !isOnlyShown) this.report({ value: this.value, mark });
    }, delay);
  }

  jump(frame, delay = 0, mark = null) {
    this.stopMotion();
    this.show(frame);
    this.release(delay, mark);
  }

  arrive(frame, extra) {
    this.stopMotion();
    this.show(frame, extra);
    this.release();
  }

  /** Returns to a frame that the host already knows. */
  goBack({ frame, extra }) {
    this.stopMotion();
    clearTimeout(this.reportTimer);
    this.reportTimer = null;
    this.show(frame, extra);
    this.rest();
  }

  type(value) {
    this.stopMotion();
    if (this.host.report) return this.report({ value });
    this.jump(this.control.frameAt(this.control.shareOf(value)));
    this.describeFrame();
  }

  /** Moves to a frame at the pace of `sweepMs` for the whole track. */
  move(target, sweepMs, ease = (share) => share, extra = null) {
    this.stopMotion();
    const [from, started] = [this.frame, performance.now()];
    const duration = (sweepMs * Math.abs(target - from)) / this.control.values.length || 1;
    const advance = () => {
      const share = Math.min((performance.now() - started) / duration, 1);
      if (share === 1) return this.arrive(target, extra);
      this.motion = requestAnimationFrame(advance);
      this.show(Math.round(from + (target - from) * ease(share)));
    };
    this.motion = requestAnimationFrame(advance);
    this.rest();
  }

  glide(target, extra = null) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.arrive(target, extra);
    this.move(target, GLIDE_MS, (share) => share * share * (3 - 2 * share), extra);
    this.isGliding = true;
  }

  togglePlay() {
    if (this.motion) return this.pause();
    const last = this.control.values.length - 1;
    if (this.frame === last) this.show(0);
    this.move(last, PLAY_MS);
    this.control.showPlaying(true);
  }

  pause() {
    if (this.motion) this.jump(this.frame);
  }

  stopMotion() {
    if (!this.motion) return;
    cancelAnimationFrame(this.motion);
    Object.assign(this, { motion: null, isGliding: false });
    this.control.showPlaying(false);
  }
}
