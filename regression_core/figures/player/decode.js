// Reads what payload.py wrote.

function decodeArray([base64, shape, offset]) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const values = new Float64Array(new Float32Array(bytes.buffer));
  if (offset) for (let i = 0; i < values.length; i++) values[i] += offset;
  if (shape.length < 2) return values;
  return Array.from({ length: shape[0] }, (_, row) => values.subarray(row * shape[1], (row + 1) * shape[1]));
}

function decode({ arrays, ...content }) {
  const decoded = arrays.map(decodeArray);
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
