// One chart: its heading, its plotly figure, and the canvas that stands in for its layers while they move.

const PLOTLY_CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  typesetMath: false,
  doubleClick: "reset",
  showAxisRangeEntryBoxes: false,
};

// Plotly takes longer over a crowd of points than over all the rest of a chart, and they then slow the
// whole page. So a crowd stays on the canvas until the chart is pointed at, downloaded or printed.
const CROWD = 300;

const isCrowd = (layer) => layer.kind === "points" && layer.x.length > CROWD;
// One point that is nowhere keeps the layer's entry in the legend.
const NOWHERE = { x: [NaN], y: [NaN], texts: [], ids: null };
const withoutCrowd = (layer) => (isCrowd(layer) ? { ...layer, ...NOWHERE } : layer);

class ChartPanel {
  constructor(chart, index, words) {
    Object.assign(this, { chart, index, viewIndex: 0, zoom: 0, extents: new Map() });
    // What plotly's picture is of. It has no `frame` while it lacks some of the layers' marks.
    this.drawn = {};
    this.plot = element("div", "ls-plot");
    this.canvas = element("canvas", "ls-canvas");
    this.labels = svgElement("svg", { class: "ls-labels" });
    this.stage = element("div", "ls-stage", this.plot, this.labels, this.canvas);
    const menu = chart.views[0].figure.layout?.meta?.menu;
    this.menu = menu && new AxisMenu(menu, (action) => this.player.report({ action }));
    if (menu) this.stage.append(this.menu.root);
    this.note = element("div", "ls-note");
    this.tabs =
      chart.views.length < 2
        ? []
        : chart.views.map((view, i) => button("ls-tab", () => this.setView(i), view.name));
    this.unzoom = iconButton("unzoom", words, () => this.setView(this.viewIndex));
    const downloads = ["png", "svg"].map((format) => {
      const name = format.toUpperCase();
      const label = `${words.download} ${name}`;
      return withAttributes(
        button("ls-tool", () => this.download(format), icon("download"), name),
        { "aria-label": label, title: label },
      );
    });
    const tools = element(
      "div",
      "ls-tools",
      ...downloads,
      iconButton("pin", words, () => askToPin(this.player, index)),
      iconButton("alone", words, () => this.player.presenter.enter(index)),
    );
    const title = element("div", "ls-title", chart.title);
    // A title that fits has no tooltip, which leaves its words to the glossary.
    title.addEventListener("mouseenter", () => {
      if (title.scrollWidth > title.clientWidth) title.title = chart.title;
      else title.removeAttribute("title");
    });
    const heading = element(
      "div",
      "ls-heading",
      element("div", "ls-names", title, this.note),
      this.unzoom,
      ...Object.entries(chart.actions).map(([action, label]) =>
        button("ls-action", () => this.player.report({ action }), label),
      ),
      element("div", "ls-tabs", ...this.tabs),
    );
    this.root = element("div", "ls-chart", heading, this.stage, tools);
    withAttributes(this.root, { role: "figure", "aria-label": chart.title });
    this.root.style.gridArea = `span ${chart.down} / span ${chart.across}`;
    this.plot.addEventListener("click", (event) => this.seek(event));
    this.stage.addEventListener("pointerenter", () => this.player.isMoving || this.settle());
    this.describeView();
  }

  /** Becomes one of a player's charts, without a zoom, in the view of this name or else its opening one. */
  join(player, viewName) {
    const named = this.chart.views.findIndex(({ name }) => name === viewName);
    const index = named < 0 ? this.chart.opening : named;
    if (index !== this.viewIndex || !this.unzoom.hidden) this.turnTo(index);
    this.player = player;
    if (this.plot._fullLayout) player.Plotly.Fx.unhover(this.plot);
    // Hidden from the start, a crowd that was drawn earlier costs the browser nothing.
    this.root.classList.toggle("ls-moving", this.isCrowded);
  }

  get view() {
    return this.chart.views[this.viewIndex];
  }

  get layers() {
    const { frame, extra } = this.player;
    const exact = extra?.layers[this.index][this.viewIndex];
    return this.view.layers.map((layer, i) => ({ ...layerAt(layer, frame), ...exact?.[i] }));
  }

  get placedLabels() {
    return placeLabels(this.view, this.plot, this.player.look, this.width);
  }

  get isCrowded() {
    return this.layers.some(isCrowd);
  }

  /** All but the frame that plotly's picture depends on. */
  get setting() {
    return String([this.room, this.zoom]);
  }

  get isUpToDate() {
    const { drawn, player } = this;
    return drawn.setting === this.setting && drawn.frame === player.frame && drawn.extra === player.extra;
  }

  /** Returns whether the chart's size or look has changed. */
  measure() {
    const { dark, look } = this.player;
    const before = this.room;
    Object.assign(this, { width: this.stage.clientWidth, height: this.stage.clientHeight });
    this.room = String([dark, look.lineScale, window.devicePixelRatio, this.width, this.height]);
    return this.room !== before;
  }

  describeView() {
    this.tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", i === this.viewIndex));
    this.note.textContent = this.note.title = this.view.note;
    this.root.classList.toggle("ls-seeks", this.view.seeks);
    this.unzoom.hidden = true;
  }

  turnTo(index) {
    this.viewIndex = index;
    this.zoom++;
    this.describeView();
  }

  setView(index) {
    this.turnTo(index);
    this.measure();
    this.refresh();
  }

  figure(layers) {
    const { view } = this;
    const { look } = this.player;
    const isCursor = (layer) => layer.kind === "cursor";
    const isStacked = this.player.root.classList.contains("ls-narrow");
    const still = suitedLayout(view, look, this.width, isStacked);
    if (!this.extents.has(view)) {
      const isLoose = (layer) => layer.axes.some((id) => !still[axisName(id)]?.range);
      // Plotly draws only the axes that have a trace, which a cursor is not.
      const needed = (layer) => isLoose(layer) || (isCursor(layer) && !view.figure.data?.length);
      this.extents.set(view, view.layers.filter(needed).map(extentTrace));
    }
    const data = [
      ...(view.figure.data ?? []).map((trace) => ({ showlegend: Boolean(trace.name), ...trace })),
      ...this.extents.get(view),
      ...layers.filter((layer) => !isCursor(layer)).map(layerTrace),
    ];
    const layout = look.apply({
      ...still,
      shapes: [...(still.shapes ?? []), ...layers.filter(isCursor).flatMap(cursorShapes)],
    });
    return {
      data: look.apply(data),
      layout: {
        // On a touch screen a swipe must scroll the page.
        dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
        ...layout,
        template: look.template,
        uirevision: `view ${this.zoom}`,
        width: this.width,
        height: this.height,
      },
      config: PLOTLY_CONFIG,
    };
  }

  /** Shows the current frame in the quickest way, which may be on the canvas. */
  refresh() {
    if (!this.width || !this.height) return;
    const { isCrowded } = this;
    if (this.drawn.setting !== this.setting) this.draw(isCrowded);
    if (isCrowded || !this.isUpToDate) {
      this.paint();
      this.player.rest([this]);
    } else this.settle();
  }

  /** For when these arrays have got their other frames. An axis without a range must now fit those too. */
  takeFrames(arrays) {
    const isLoose = this.extents.get(this.view)?.length;
    this.extents.clear();
    if (!this.view.layers.some(({ x, y }) => arrays.includes(x) || arrays.includes(y))) return;
    this.drawn = isLoose ? {} : { setting: this.drawn.setting };
    if (this.root.isConnected) this.refresh();
  }

  /** Nothing moves any more. */
  rest() {
    if (!this.isCrowded || this.stage.matches(":hover")) this.settle();
    else this.paint();
  }

  /** Has plotly show everything, the current frame included. */
  settle() {
    if (!this.width || !this.height) return;
    if (!this.isUpToDate) this.draw();
    this.root.classList.remove("ls-moving");
  }

  draw(leavesCrowds = false) {
    const { Plotly, frame, extra } = this.player;
    const isFirst = !this.plot._fullLayout;
    const layers = leavesCrowds ? this.layers.map(withoutCrowd) : this.layers;
    Plotly.react(this.plot, this.figure(layers));
    if (isFirst) this.listen();
    this.finish();
    this.drawn = { setting: this.setting, frame: leavesCrowds ? null : frame, extra };
  }

  /** What follows each of plotly's drawings, including those for a zoom. */
  finish() {
    tagLayerNodes(this.plot, this.view.figure.layout?.shapes?.length ?? 0);
    thinTicks(this.plot);
    this.menu?.place(this.plot);
    this.labels.replaceChildren(...this.placedLabels.flatMap((label) => labelShapes(label, this.plot)));
  }

  listen() {
    this.plot.on("plotly_afterplot", () => this.finish());
    this.plot.on("plotly_relayout", (change) => {
      this.unzoom.hidden = !Object.keys(change).some((key) => key.includes(".range["));
    });
    this.plot.on("plotly_click", ({ points: [point] }) => {
      if (point.data.meta === "layer" && point.customdata !== undefined)
        this.player.report({ point: point.customdata });
    });
  }

  /** Shows the current frame at once, on the canvas. */
  paint() {
    if (!this.plot._fullLayout || !this.view.layers.length) return;
    this.root.classList.add("ls-moving");
    if (!this.root.hidden) paintLayers(this.canvas, this.plot, this.layers, this.player.look);
  }

  seek(event) {
    if (!this.view.seeks || !event.target.classList.contains("nsewdrag")) return;
    this.player.jump(frameUnder(event, this.plot, this.view.layers));
  }

  download(format) {
    this.settle();
    const { Plotly, look, control } = this.player;
    const { width, height, margin } = this.plot._fullLayout;
    const heading = [this.chart.title, this.tabs.length && this.view.name, control?.statement]
      .filter(Boolean)
      .join(" · ");
    const room = (this.view.note ? 56 : 38) * look.scale;
    const title = {
      ...look.apply({
        font: { size: 15, weight: 600 },
        subtitle: { text: plotlyText(this.view.note), font: { size: 11, color: "muted" } },
      }),
      text: plotlyText(heading),
      x: 12 / width,
      xanchor: "left",
      y: 1 - (22 * look.scale) / (height + room),
      yanchor: "bottom",
    };
    const labels = this.placedLabels.map((label) => labelAnnotation(label, this.plot));
    const layout = {
      ...this.plot.layout,
      annotations: [...(this.plot.layout.annotations ?? []), ...labels],
      title,
      margin: { l: margin.l, r: margin.r, b: margin.b, t: margin.t + room },
    };
    const filename = heading.replace(/[^\p{L}\p{N}.]+/gu, "-").replaceAll(".", "_");
    const options = { format, filename, width, height: height + room, scale: format === "png" ? 3 : 1 };
    return Plotly.downloadImage({ data: this.plot.data, layout, config: PLOTLY_CONFIG }, options);
  }
}
