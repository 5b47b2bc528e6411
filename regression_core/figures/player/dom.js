// Elements, icons and buttons. Text always goes in as text.

const ICONS = {
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M8.5 6v12M15.5 6v12",
  present: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  leave: "M6 6l12 12M18 6L6 18",
  tour: "M6 21V4M6 5h12l-3 4 3 4H6",
  pin: "M9 4h6M10 4v6l-3 4h10l-3-4V4M12 14v6",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  alone: "M14 4h6v6M10 20H4v-6M20 4l-6 6M4 20l6-6",
  all: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  unzoom: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20M8 10.5h5",
};

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function withAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, value);
  return target;
}

function svgElement(tag, attributes) {
  return withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
}

function icon(name) {
  const picture = svgElement("svg", { viewBox: "0 0 24 24", class: "ls-icon", "aria-hidden": true });
  picture.append(svgElement("path", { d: ICONS[name] }));
  return picture;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

function setIcon(target, name, label) {
  target.replaceChildren(icon(name));
  return withAttributes(target, { "aria-label": label, title: label });
}

function iconButton(name, words, onClick) {
  return setIcon(button(`ls-tool ls-${name}`, onClick), name, words[name]);
}

function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/** The index below `count` at which `distance` is least. */
function nearest(count, distance) {
  let best = 0;
  for (let index = 1; index < count; index++) if (distance(index) < distance(best)) best = index;
  return best;
}
