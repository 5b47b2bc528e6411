// Draws layers on a canvas above plotly's axes, which is many times faster than asking plotly to.

const axisName = (id) => `${id[0]}axis${id.slice(1)}`;

/** Pixel positions of a plotly axis such as "x" or "y2". These fields are private to plotly. */
function pixelAxis(plot, id) {
  const axis = plot._fullLayout[axisName(id)];
  const [origin, slope] = [axis._offset + axis._b, axis._m];
  const at =
    axis.type === "log" ? (value) => origin + slope * Math.log10(value) : (value) => origin + slope * value;
  return { at, start: axis._offset, length: axis._length };
}

const isOnAxis = (axis, pixel) => pixel > axis.start - 1 && pixel < axis.start + axis.length + 1;

function dashes(layer, width) {
  const unit = Math.max(width, 3);
  return { solid: [], dash: [3 * unit, 3 * unit], dot: [unit, unit] }[layer.dash];
}

function stroke(pen, layer, look) {
  pen.lineWidth = layer.size * look.lineScale;
  pen.setLineDash(dashes(layer, pen.lineWidth));
  pen.stroke();
}

function tracePolyline(pen, layer, x, y, closed) {
  let drawing = false;
  for (let i = 0; i <= layer.x.length; i++) {
    const [left, top] = [x.at(layer.x[i]), y.at(layer.y[i])];
    const present = Number.isFinite(left + top);
    if (present && drawing) pen.lineTo(left, top);
    else if (present) pen.moveTo(left, top);
    else if (drawing && closed) pen.closePath();
    drawing = present;
  }
}

/** Calls `draw` with each mark's index and position, the pen set to its colour. */
function eachMark(pen, layer, x, y, look, draw) {
  const colours = Array.isArray(layer.colour) ? layer.colour : null;
  for (let i = 0; i < layer.x.length; i++) {
    const [left, top] = [x.at(layer.x[i]), y.at(layer.y[i])];
    if (!Number.isFinite(left + top)) continue;
    if (colours) pen.fillStyle = pen.strokeStyle = look.colour(colours[i]);
    draw(i, left, top);
  }
}

const PAINTERS = {
  points(pen, layer, x, y, look) {
    const radius = (layer.size * look.scale) / 2;
    const corner = radius * 1.3;
    pen.lineWidth = 1.5 * look.lineScale;
    eachMark(pen, layer, x, y, look, (_, left, top) => {
      pen.beginPath();
      if (layer.symbol === "square") pen.rect(left - radius, top - radius, 2 * radius, 2 * radius);
      else if (layer.symbol === "diamond") {
        pen.moveTo(left - corner, top);
        pen.lineTo(left, top - corner);
        pen.lineTo(left + corner, top);
        pen.lineTo(left, top + corner);
      } else pen.arc(left, top, radius, 0, 2 * Math.PI);
      if (layer.symbol === "circle-open") pen.stroke();
      else pen.fill();
    });
  },
  line(pen, layer, x, y, look) {
    tracePolyline(pen, layer, x, y, false);
    stroke(pen, layer, look);
  },
  area(pen, layer, x, y, look) {
    tracePolyline(pen, layer, x, y, true);
    pen.fill();
    pen.globalAlpha = 1;
    if (layer.size) stroke(pen, layer, look);
  },
  bars(pen, layer, x, y, look) {
    const thickness = Math.abs(y.at(layer.size) - y.at(0));
    eachMark(pen, layer, x, y, look, (_, left, top) =>
      pen.fillRect(x.at(0), top - thickness / 2, left - x.at(0), thickness),
    );
  },
  columns(pen, layer, x, y, look) {
    const thickness = Math.abs(x.at(layer.size) - x.at(0));
    eachMark(pen, layer, x, y, look, (_, left, top) =>
      pen.fillRect(left - thickness / 2, top, thickness, y.at(0) - top),
    );
  },
  text(pen, layer, x, y, look) {
    const size = layer.size * look.scale;
    pen.font = `${size}px ${look.font}`;
    pen.textAlign = layer.align;
    eachMark(pen, layer, x, y, look, (i, left, top) => {
      if (isOnAxis(x, left) && isOnAxis(y, top)) pen.fillText(layer.texts[i], left, top + size / 4);
    });
  },
  cursor(pen, layer, x, y, look) {
    for (const value of layer.x ?? []) {
      pen.moveTo(x.at(value), y.start);
      pen.lineTo(x.at(value), y.start + y.length);
    }
    for (const value of layer.y ?? []) {
      pen.moveTo(x.start, y.at(value));
      pen.lineTo(x.start + x.length, y.at(value));
    }
    stroke(pen, layer, look);
  },
};

function paintLayers(canvas, plot, layers, look) {
  const ratio = window.devicePixelRatio;
  const [width, height] = [plot._fullLayout.width, plot._fullLayout.height].map((side) =>
    Math.round(side * ratio),
  );
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
    Object.assign(canvas.style, { width: `${width / ratio}px`, height: `${height / ratio}px` });
  }
  const pen = canvas.getContext("2d");
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width / ratio, height / ratio);
  pen.lineJoin = "round";
  for (const layer of layers) {
    const [x, y] = layer.axes.map((id) => pixelAxis(plot, id));
    pen.save();
    pen.beginPath();
    pen.rect(x.start, y.start, x.length, y.length);
    // A text is shown whole or not at all, since part of a number is another number.
    if (layer.kind !== "text") pen.clip();
    pen.beginPath();
    pen.globalAlpha = layer.opacity;
    if (!Array.isArray(layer.colour)) pen.fillStyle = pen.strokeStyle = look.colour(layer.colour);
    PAINTERS[layer.kind](pen, layer, x, y, look);
    pen.restore();
  }
}
