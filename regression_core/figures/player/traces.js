// The same layers as plotly traces and shapes, so that at rest hover, zoom and download see them.

function plotlyText(text) {
  return text.replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function faded(colour, opacity) {
  if (opacity === 1) return colour;
  if (Array.isArray(colour)) return colour.map((one) => faded(one, opacity));
  const [role, own = 1] = colour.split("/");
  return `${role}/${own * opacity}`;
}

const lineOf = (layer) => ({ color: layer.colour, width: layer.size, dash: layer.dash, simplify: false });
const barsOf = (layer) => ({
  type: "bar",
  width: layer.size,
  textposition: "none",
  marker: { color: layer.colour, line: { width: 0 } },
});

const TRACE_STYLES = {
  points: (layer) => ({
    mode: "markers",
    opacity: 1,
    marker: {
      // An opacity of its own would make each marker a layer that the browser sorts in every frame.
      color: faded(layer.colour, layer.opacity),
      size: layer.size,
      symbol: layer.symbol,
      line: { width: layer.symbol === "circle-open" ? 1.5 : 0 },
    },
  }),
  line: (layer) => ({ mode: "lines", line: lineOf(layer) }),
  area: (layer) => ({
    mode: "lines",
    opacity: 1,
    fill: "toself",
    fillcolor: layer.colour.includes("/") ? layer.colour : faded(layer.colour, layer.opacity),
    line: lineOf(layer),
    ...closedOutline(layer),
  }),
  bars: (layer) => ({ ...barsOf(layer), orientation: "h" }),
  columns: barsOf,
  text: (layer) => ({
    mode: "text",
    cliponaxis: false,
    textfont: { color: layer.colour, size: layer.size },
    textposition: `middle ${{ left: "right", center: "center", right: "left" }[layer.align]}`,
  }),
};

/** Plotly fills a polygon, but outlines its last side only if it returns to its first corner. */
function closedOutline(layer) {
  const order = [];
  let first = 0;
  for (let i = 0; i <= layer.x.length; i++) {
    if (!Number.isFinite(layer.x[i] + layer.y[i])) {
      order.push(first);
      first = i + 1;
    }
    order.push(i);
  }
  return { x: Float64Array.from(order, (i) => layer.x[i]), y: Float64Array.from(order, (i) => layer.y[i]) };
}

function layerTrace(layer) {
  return {
    type: "scatter",
    meta: "layer",
    x: layer.x,
    y: layer.y,
    xaxis: layer.axes[0],
    yaxis: layer.axes[1],
    name: plotlyText(layer.name),
    showlegend: Boolean(layer.name),
    opacity: layer.opacity,
    // Plotly removes the node of an empty text, and does not make it again for a later frame's.
    text: layer.texts.map((text) => plotlyText(text) || " "),
    customdata: layer.ids ?? undefined,
    ...(layer.hover
      ? { hovertemplate: `${layer.hover}<extra></extra>` }
      : { hoverinfo: layer.ids ? "none" : "skip" }),
    ...TRACE_STYLES[layer.kind](layer),
  };
}

function cursorShapes(layer) {
  const [xref, yref] = layer.axes;
  const common = {
    type: "line",
    opacity: layer.opacity,
    line: lineOf(layer),
    xref,
    yref,
    x0: 0,
    x1: 1,
    y0: 0,
    y1: 1,
  };
  const finite = (values) => [...(values ?? [])].filter(Number.isFinite);
  return [
    ...finite(layer.x).map((x) => ({ ...common, x0: x, x1: x, yref: `${yref} domain` })),
    ...finite(layer.y).map((y) => ({ ...common, y0: y, y1: y, xref: `${xref} domain` })),
  ];
}

/** Unseen points at a layer's extremes over all frames, so that an axis without a range holds still. */
function extentTrace(layer) {
  const extremes = (part) => {
    let [low, high] = [Infinity, -Infinity];
    for (const row of typeof part?.[0] === "object" ? part : [part ?? []]) {
      for (const value of row) {
        if (value < low) low = value;
        if (value > high) high = value;
      }
    }
    return [low, high];
  };
  const [xaxis, yaxis] = layer.axes;
  const unseen = { mode: "markers", marker: { size: 14, opacity: 0 }, hoverinfo: "skip", showlegend: false };
  return { type: "scatter", x: extremes(layer.x), y: extremes(layer.y), xaxis, yaxis, ...unseen };
}

/** Marks what plotly drew for layers, so that a style rule can hide it while the canvas takes over. */
function tagLayerNodes(plot, stillShapes) {
  for (const node of plot.querySelectorAll(".cartesianlayer g.trace")) {
    node.classList.toggle("ls-layer", node.__data__[0].trace.meta === "layer");
  }
  for (const node of plot.querySelectorAll(".shapelayer [data-index]")) {
    node.classList.toggle("ls-layer", Number(node.dataset.index) >= stillShapes);
  }
}
