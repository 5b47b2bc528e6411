// Turns colour roles and laptop sizes into what this screen needs.

const SCALED_KEYS = /^(size|standoff|ticklen|[xy]shift|arrowwidth|thickness|(zeroline|grid|line)width)$/;

function isDark(cssColour) {
  const pen = document.createElement("canvas").getContext("2d");
  for (const colour of ["white", cssColour]) {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
  }
  const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
  return red + green + blue < 384;
}

class Look {
  constructor(theme, dark, scale, lineScale) {
    this.palette = theme.palettes[dark ? "dark" : "light"];
    this.font = theme.font;
    this.scale = scale;
    this.lineScale = lineScale;
    this.template = this.apply(theme.template);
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
