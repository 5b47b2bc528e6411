// Turns colour roles and laptop sizes into what this screen needs.

const SCALED_KEYS = /^(size|standoff|ticklen|[xy]shift|arrowwidth|thickness|(zeroline|grid|line)width)$/;
// A chart that is narrower than this, in laptop px, takes its compact form. See hints.py.
const COMPACT_WIDTH = 430;
const COMPACT_TYPE = 0.88;
const NOTE_SIZE = 12;
const LEGEND_SYMBOL = 48;

function isDark(cssColour) {
  const pen = document.createElement("canvas").getContext("2d");
  for (const colour of ["white", cssColour]) {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return red + green + blue < 384;
}

/** A layout with the fields of `parts` laid over those of its axes and margin. */
function overlaid(layout, parts) {
  const merged = Object.entries(parts || {}).map(([name, part]) => [name, { ...layout[name], ...part }]);
  return { ...layout, ...Object.fromEntries(merged) };
}

/** A note shares the legend's line if both fit in `room`, and otherwise gets a line above it. */
function withNote(layout, note, legend, room, font) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `${NOTE_SIZE}px ${font}`;
  const width = (text) => pen.measureText(text).width;
  const { l = 64, r, t } = layout.margin;
  const needed = legend.reduce((sum, name) => sum + width(name) + LEGEND_SYMBOL, l + width(note) + r);
  const lift = needed > room ? 1.5 * NOTE_SIZE : 0;
  const corner = { xref: "paper", x: 0, xanchor: "left", yref: "paper", y: 1, yanchor: "bottom" };
  // A note that is wider than the plot starts in the margin.
  const xshift = -clamp(l + width(note) + r - room, 0, l - 16);
  const placed = { text: plotlyText(note), ...corner, xshift, yshift: lift && lift + 4 };
  const annotations = [...(layout.annotations ?? []), placed];
  return { ...overlaid(layout, { margin: { t: t + lift } }), annotations };
}

/** A view's own layout, with the hints that apply to a chart of this width. */
function suitedLayout({ figure, layers }, look, width, isStacked) {
  const { meta = {}, ...own } = figure.layout ?? {};
  const layout = overlaid(overlaid(own, look.isCompact(width) && meta.compact), isStacked && meta.stacked);
  const legend = layers.map(({ name }) => name).filter(Boolean);
  return meta.note ? withNote(layout, meta.note, legend, width / look.scale, look.font) : layout;
}

class Look {
  constructor(theme, dark, scale, lineScale) {
    this.palette = theme.palettes[dark ? "dark" : "light"];
    this.font = theme.font;
    this.scale = scale;
    this.lineScale = lineScale;
    this.template = this.apply(theme.template);
  }

  isCompact(width) {
    return width < COMPACT_WIDTH * this.scale;
  }

  colour(role) {
    const [name, opacity] = role.split("/");
    const hex = this.palette[name];
    if (!hex || opacity === undefined) return hex ?? role;
    const channels = [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
    return `rgba(${channels},${opacity})`;
  }

  /** A copy of part of a plotly figure, with its colours resolved and its sizes enlarged. */
  apply(value, key = "", parent = "") {
    if (typeof value === "string") return key.includes("color") ? this.colour(value) : value;
    if (typeof value === "number") {
      if (parent === "line" && key === "width") return value * this.lineScale;
      const isLength = SCALED_KEYS.test(key) || parent === "margin";
      return isLength && parent !== "contours" ? value * this.scale : value;
    }
    if (value === null || typeof value !== "object" || ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map((part) => this.apply(part, key, parent));
    return Object.fromEntries(
      Object.entries(value).map(([name, part]) => [name, this.apply(part, name, key)]),
    );
  }
}
