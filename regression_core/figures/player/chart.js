// One chart: its heading, its plotly figure, and the canvas that stands in for its layers while they move.

const PLOTLY_CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  typesetMath: false,
  doubleClick: "reset",
  showAxisRangeEntryBoxes: false,
};

class ChartPanel {
  constructor(player, chart, index, viewIndex) {
    Object.assign(this, { player, chart, index, viewIndex, annotations: [], zoom: 0, extents: new Map() });
    const { words } = player;
    this.plot = element("div", "ls-plot");
    this.canvas = element("canvas", "ls-canvas");
    this.stage = element("div", "ls-stage", this.plot, this.canvas);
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
      iconButton("alone", words, () => player.presenter.enter(index)),
    );
    const title = withAttributes(element("div", "ls-title", chart.title), { title: chart.title });
    const heading = element(
      "div",
      "ls-heading",
      element("div", "ls-names", title, this.note),
      this.unzoom,
      ...Object.entries(chart.actions).map(([action, label]) =>
        button("ls-action", () => player.report({ action }), label),
      ),
      element("div", "ls-tabs", ...this.tabs),
    );
    this.root = element("div", "ls-chart", heading, this.stage, tools);
    withAttributes(this.root, { role: "figure", "aria-label": chart.title });
    this.root.style.gridArea = `span ${chart.down} / span ${chart.across}`;
    this.plot.addEventListener("click", (event) => this.seek(event));
    this.describeView();
  }

  get view() {
    return this.chart.views[this.viewIndex];
  }

  get layers() {
    const { frame, extra } = this.player;
    const exact = extra?.layers[this.index][this.viewIndex];
    return this.view.layers.map((layer, i) => ({ ...layerAt(layer, frame), ...exact?.[i] }));
  }

  describeView() {
    this.tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", i === this.viewIndex));
    this.note.textContent = this.note.title = this.view.note;
    this.root.classList.toggle("ls-seeks", this.view.seeks);
    this.unzoom.hidden = true;
  }

  setView(index) {
    this.viewIndex = index;
    this.zoom++;
    this.describeView();
    this.draw();
  }

  figure() {
    const { view, layers } = this;
    const { look } = this.player;
    if (!this.extents.has(view)) this.extents.set(view, view.layers.map(extentTrace));
    const isCursor = (layer) => layer.kind === "cursor";
    const still = view.figure.layout ?? {};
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
        annotations: [...(layout.annotations ?? []), ...(view.labels.length ? this.annotations : [])],
        template: look.template,
        uirevision: `view ${this.zoom}`,
        width: this.stage.clientWidth,
        height: this.stage.clientHeight,
      },
      config: PLOTLY_CONFIG,
    };
  }

  /** Has plotly draw everything, the current frame included. */
  draw() {
    if (!this.stage.clientWidth || !this.stage.clientHeight) return;
    const { Plotly, look } = this.player;
    const isFirst = !this.plot._fullLayout;
    Plotly.react(this.plot, this.figure());
    const annotations = labelAnnotations(this.view.labels, this.plot, look);
    if (JSON.stringify(annotations) !== JSON.stringify(this.annotations)) {
      this.annotations = annotations;
      Plotly.react(this.plot, this.figure());
    }
    if (isFirst) this.listen();
    this.tag();
    this.root.classList.remove("ls-moving");
  }

  tag() {
    tagLayerNodes(this.plot, this.view.figure.layout?.shapes?.length ?? 0);
    thinTicks(this.plot);
  }

  listen() {
    this.plot.on("plotly_afterplot", () => this.tag());
    this.plot.on("plotly_relayout", (change) => {
      this.unzoom.hidden = !Object.keys(change).some((key) => key.endsWith("range[0]"));
      this.player.rest([this]);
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
    const cursor = this.view.layers.find((layer) => layer.kind === "cursor");
    const x = pixelAxis(this.plot, cursor.axes[0]);
    const left = event.clientX - this.plot.getBoundingClientRect().left;
    this.player.jump(nearest(cursor.x.length, (frame) => Math.abs(x.at(cursor.x[frame][0]) - left)));
  }

  download(format) {
    this.draw();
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
    const layout = {
      ...this.plot.layout,
      title,
      margin: { l: margin.l, r: margin.r, b: margin.b, t: margin.t + room },
    };
    const filename = heading.replace(/[^\p{L}\p{N}.]+/gu, "-").replaceAll(".", "_");
    const options = { format, filename, width, height: height + room, scale: format === "png" ? 3 : 1 };
    return Plotly.downloadImage({ data: this.plot.data, layout, config: PLOTLY_CONFIG }, options);
  }
}
