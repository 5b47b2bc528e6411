// Reads what payload.py wrote.

function fromBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

/** The JSON on the first line of some bytes, and the bytes after it. */
function firstLine(bytes) {
  const end = bytes.indexOf(10);
  return [JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), bytes.subarray(end + 1)];
}

const sizeOf = (shape) => shape.reduce((product, side) => product * side, 1);
const shifted = (singles, offset) => (offset ? Float64Array.from(singles, (one) => one + offset) : singles);

function shaped(values, shape) {
  if (shape.length < 2) return values;
  return Array.from({ length: shape[0] }, (_, row) => values.subarray(row * shape[1], (row + 1) * shape[1]));
}

/** A function that gives the next so many numbers of these bytes. */
function reader(bytes) {
  // Only a copy is sure to start at a multiple of four bytes.
  const singles = new Float32Array(bytes.slice().buffer);
  let end = 0;
  return (count, offset) => shifted(singles.subarray(end, (end += count)), offset);
}

/** A scene from its first parcel. Large arrays have only the opening frame until `complete` gets the rest. */
function decodeParcel(bytes, opening) {
  const [{ arrays, ...content }, numbers] = firstLine(bytes);
  const read = reader(numbers);
  const decoded = arrays.map(([isLarge, shape, offset]) =>
    isLarge ? Array(shape[0]) : shaped(read(sizeOf(shape), offset), shape),
  );
  const large = arrays.flatMap(([isLarge, shape, offset], i) =>
    isLarge ? [[decoded[i], shape[1], offset]] : [],
  );
  for (const [rows, count, offset] of large) {
    rows.fill(new Float32Array(count).fill(NaN));
    rows[opening] = read(count, offset);
  }
  const complete = (rest) => {
    const readRest = reader(rest);
    for (const [rows, count, offset] of large) rows.forEach((_, i) => (rows[i] = readRest(count, offset)));
    return large.map(([rows]) => rows);
  };
  return { scene: revived(content, decoded), complete };
}

function decode({ arrays, ...content }) {
  const decoded = arrays.map(([base64, shape, offset]) =>
    shaped(shifted(new Float32Array(fromBase64(base64)), offset), shape),
  );
  return revived(content, decoded);
}

function revived(content, decoded) {
  const revive = (value) => {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(revive);
    if ("$array" in value) return decoded[value.$array];
    if ("$repeat" in value) return value.$repeat.flatMap((text) => Array(value.times).fill(text));
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, revive(part)]));
  };
  return revive(content);
}

const DEFAULT_SIZES = { points: 6, line: 2, area: 0, bars: 0.7, columns: 0.7, text: 12, cursor: 1.5 };

function layerAt(layer, frame) {
  const at = (part) => (typeof part?.[0] === "object" ? part[frame] : part);
  const size = layer.size ?? DEFAULT_SIZES[layer.kind];
  return { ...layer, size, x: at(layer.x), y: at(layer.y), texts: at(layer.texts) };
}
