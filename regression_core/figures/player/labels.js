// Keeps labels from overlapping: the names at the ends of curves, and the ticks.

const LABEL_SIZE = 12.5;
const TICK_GAP = 6;

/** Positions nearest to `wanted`, which ascends, that are `gap` apart and between `low` and `high`. */
function spread(wanted, gap, low, high) {
  const runs = [];
  const top = ({ sum, count }) => clamp(sum / count - ((count - 1) * gap) / 2, low, high - (count - 1) * gap);
  for (const position of wanted) {
    let run = { sum: position, count: 1 };
    while (runs.length && top(runs.at(-1)) + runs.at(-1).count * gap > top(run)) {
      const above = runs.pop();
      run = { sum: above.sum + run.sum, count: above.count + run.count };
    }
    runs.push(run);
  }
  return runs.flatMap((run) => Array.from({ length: run.count }, (_, i) => top(run) + i * gap));
}

/** After a zoom, a label moves to where the curve of its colour now comes into view. */
function heightInView(label, plot, look) {
  const curve = plot.data.find((trace) => trace.line?.color === look.colour(label.colour));
  const x = pixelAxis(plot, "x");
  const first = curve?.x.findIndex((value) => isOnAxis(x, x.at(value)));
  return first > 0 ? curve.y[first] : label.y;
}

/** Each label that is in view, with its look, the pixel that it points at, and its own place from there. */
function placeLabels({ labels, figure }, plot, look, width) {
  if (!labels.length) return [];
  const { brief, names_right: onRight } = figure.layout.meta ?? {};
  const isCompact = look.isCompact(width);
  const y = pixelAxis(plot, "y");
  const shown = labels
    .map((label, i) => (isCompact && brief ? { ...label, text: brief[i] } : label))
    .map((label) => ({ ...label, y: heightInView(label, plot, look) }))
    .map((label) => ({ ...label, pixel: y.at(label.y) }))
    .filter(({ pixel }) => pixel >= y.start && pixel <= y.start + y.length)
    .sort((one, other) => one.pixel - other.pixel);
  const [low, high] = [y.start, y.start + y.length + 8 * look.scale];
  const scale = look.scale * (isCompact ? COMPACT_TYPE : 1);
  const gap = Math.min(LABEL_SIZE * 1.15 * scale, (high - low) / Math.max(shown.length - 1, 1));
  const placed = spread(
    shown.map(({ pixel }) => pixel),
    gap,
    low,
    high,
  );
  return shown.map((label, i) => ({
    ...label,
    colour: look.colour(label.colour),
    lineColour: look.colour(`${label.colour}/0.5`),
    lineWidth: look.scale,
    size: gap / 1.15,
    standoff: 3 * look.scale,
    across: (onRight ? 14 : -14) * scale,
    down: Math.round(placed[i] - label.pixel),
  }));
}

/** On the page. As annotations they would take plotly longer than the curves, and need a second drawing. */
function labelShapes({ text, pixel, colour, lineColour, lineWidth, size, standoff, across, down }, plot) {
  const { start, length } = pixelAxis(plot, "x");
  const edge = across > 0 ? start + length : start;
  const reach = 1 - standoff / Math.hypot(across, down);
  const name = svgElement("text", {
    x: edge + across + Math.sign(across),
    y: pixel + down,
    fill: colour,
    "font-size": size,
    "text-anchor": across > 0 ? "start" : "end",
  });
  name.textContent = text;
  const d = `M${edge},${pixel}l${reach * across},${reach * down}`;
  return [svgElement("path", { d, stroke: lineColour, "stroke-width": lineWidth }), name];
}

/** In a download, which plotly draws by itself. */
function labelAnnotation(label, plot) {
  return {
    text: plotlyText(label.text),
    font: { color: label.colour, size: label.size, weight: 600 },
    xref: "paper",
    x: label.across > 0 ? 1 : 0,
    y: plot._fullLayout.yaxis.d2r(label.y),
    xanchor: label.across > 0 ? "left" : "right",
    borderpad: 0,
    startstandoff: label.standoff,
    showarrow: true,
    arrowhead: 0,
    arrowwidth: label.lineWidth,
    arrowcolor: label.lineColour,
    ax: label.across,
    ay: label.down,
  };
}

/** Hides each upright label of an x axis that would run into the one before it, or off the chart. */
function thinTicks(plot) {
  const frame = plot.getBoundingClientRect();
  const ticks = [...plot.querySelectorAll(":is(.xtick, .x2tick) text:not([transform*=rotate])")];
  const boxes = ticks.map((tick) => tick.getBoundingClientRect());
  let last = null;
  boxes.forEach((box, i) => {
    const isBeside = last && Math.abs(last.top - box.top) < 4;
    const touches = isBeside && box.left < last.right + TICK_GAP && last.left < box.right + TICK_GAP;
    const fits = !touches && box.left >= frame.left && box.right <= frame.right;
    ticks[i].style.visibility = fits ? "" : "hidden";
    if (fits) last = box;
  });
}
