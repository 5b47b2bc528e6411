// The slider with its play button, value and marks, and the two controls that lie on a chart.

const KEY_PAUSE_MS = 300;
const LARGEST_TYPED = 1e100;
const KEY_STEPS = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
  Home: -Infinity,
  End: Infinity,
};

/** Reads "0.05", "5e-2", "1,200" and "0,05". Anything else is NaN. */
function parseNumber(typed) {
  const text = typed.normalize("NFKC").trim().replace("−", "-").replace("。", ".");
  const plain = /^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text)
    ? text.replaceAll(",", "")
    : text.replace(",", ".");
  return /^[\d.]+(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
}

/** The frame whose cursor is nearest to a click. Of several at one place, it is that with the nearest dot. */
function frameUnder({ clientX, clientY }, plot, layers) {
  const [cursor, dots] = ["cursor", "points"].map((kind) => layers.find((layer) => layer.kind === kind));
  const [x, y] = cursor.axes.map((id) => pixelAxis(plot, id));
  const { left, top } = plot.getBoundingClientRect();
  const across = (frame) => Math.abs(left + x.at(cursor.x[frame][0]) - clientX);
  const down = (frame) => {
    const heights = Array.from(dots ? layerAt(dots, frame).y : [], y.at).filter(Number.isFinite);
    return Math.min(y.length, ...heights.map((height) => Math.abs(top + height - clientY)));
  };
  return nearest(cursor.x.length, (frame) => across(frame) + 1e-6 * down(frame));
}

/** An unseen select box over the x axis's title, so that only a small arrow is added to the picture. */
class AxisMenu {
  constructor({ label, options, chosen }, onChoice) {
    const select = element("select", "", ...options.map(([action, text]) => new Option(text, action)));
    withAttributes(select, { "aria-label": label, title: label }).value = chosen;
    select.addEventListener("change", () => {
      onChoice(select.value);
      // The choice brings another scene. This one keeps its own, in case it is shown again.
      select.value = chosen;
    });
    this.root = element("div", "ls-axis-menu", select);
  }

  place(plot) {
    const title = plot.querySelector(".xtitle").getBoundingClientRect();
    const frame = plot.getBoundingClientRect();
    const sides = [title.left - frame.left, title.top - frame.top, title.width, title.height];
    const [left, top, width, height] = sides.map((pixels) => `${pixels}px`);
    Object.assign(this.root.style, { left, top, width, height });
  }
}

class Slider {
  constructor(player, control) {
    Object.assign(this, { player, ...control });
    this.shares = this.values.map((value) => this.shareOf(value));
    this.playButton = iconButton("play", player.words, () => player.togglePlay());
    this.field = this.typed ? this.makeField() : element("span", "ls-value");
    this.field.style.minWidth = `${Math.max(4, ...this.texts.map((text) => text.length)) + 0.5}ch`;
    this.markButtons = this.marks.map(([name, frame], mark) =>
      button("ls-chip", () => player.jump(frame, 0, mark), name),
    );
    this.root = element(
      "div",
      "ls-control",
      this.playButton,
      element("label", "ls-current", element("span", "ls-symbol", this.label), this.field),
      this.makeTrack(),
      element("div", "ls-marks", ...this.markButtons),
    );
  }

  /** How far along the track a value lies, from 0 to 1. */
  shareOf(value) {
    const [at, low, high] = [value, this.values[0], this.values.at(-1)].map(this.log ? Math.log : Number);
    return high > low ? clamp((at - low) / (high - low), 0, 1) : 0;
  }

  frameAt(share) {
    return nearest(this.shares.length, (frame) => Math.abs(this.shares[frame] - share));
  }

  makeField() {
    const { words } = this.player;
    const field = withAttributes(element("input", "ls-value"), {
      "aria-label": words.type,
      title: words.type,
      inputmode: "decimal",
      size: 1,
    });
    field.addEventListener("focus", () => field.select());
    field.addEventListener("input", () => field.setCustomValidity(""));
    field.addEventListener("change", () => {
      const value = parseNumber(field.value);
      if (value <= LARGEST_TYPED) return this.player.type(value);
      field.setCustomValidity(words.not_a_number);
      field.reportValidity();
    });
    return field;
  }

  makeTrack() {
    const placed = (className, share, ...children) => {
      const made = element("span", className, ...children);
      made.style.left = `${100 * share}%`;
      return made;
    };
    this.fill = element("span", "ls-fill");
    this.thumb = element("span", "ls-thumb");
    this.rail = element(
      "div",
      "ls-rail",
      this.fill,
      ...this.ends.map((text) => element("small", "ls-end", text)),
      ...this.ticks.map(([value, text]) => placed("ls-tick", this.shareOf(value), text)),
      ...this.marks.map(([, frame]) => placed("ls-notch", this.shares[frame])),
      this.thumb,
    );
    this.track = withAttributes(element("div", "ls-track", this.rail), {
      role: "slider",
      tabindex: 0,
      "aria-label": [this.label, this.description].filter(Boolean).join(", "),
      // Frames, not values: assistive software steps evenly, which on a log scale would skip most of it.
      "aria-valuemin": 0,
      "aria-valuemax": this.values.length - 1,
    });
    this.listenToPointer();
    return this.track;
  }

  listenToPointer() {
    const { player, track } = this;
    let box;
    const follow = (event) => player.show(this.frameAt((event.clientX - box.left) / box.width));
    track.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      box = this.rail.getBoundingClientRect();
      track.setPointerCapture(event.pointerId);
      player.hold();
      follow(event);
    });
    track.addEventListener(
      "pointermove",
      (event) => track.hasPointerCapture(event.pointerId) && follow(event),
    );
    track.addEventListener("lostpointercapture", () => player.release());
  }

  /** Returns whether the key was one of the slider's. */
  press({ key, shiftKey }) {
    if (!(key in KEY_STEPS)) return false;
    const { frame, extra } = this.player;
    const step = KEY_STEPS[key] * (shiftKey ? 10 : 1);
    // From a typed value, the nearest frame may itself be the first step.
    const ahead =
      extra && Math.sign(this.values[frame] - extra.value) === Math.sign(step) ? Math.sign(step) : 0;
    this.player.jump(clamp(frame + step - ahead, 0, this.values.length - 1), KEY_PAUSE_MS);
    return true;
  }

  update(frame, extra) {
    const text = extra?.text ?? this.texts[frame];
    const share = extra ? this.shareOf(extra.value) : this.shares[frame];
    this.statement = `${this.label} = ${text}`;
    this.thumb.style.left = this.fill.style.width = `${100 * share}%`;
    if (this.typed) {
      this.field.value = text;
      this.field.setCustomValidity("");
    } else setText(this.field, text);
    withAttributes(this.track, { "aria-valuenow": frame, "aria-valuetext": text });
    this.markButtons.forEach((mark, i) =>
      mark.setAttribute("aria-pressed", !extra && this.marks[i][1] === frame),
    );
  }

  showPlaying(playing) {
    const name = playing ? "pause" : "play";
    setIcon(this.playButton, name, this.player.words[name]);
  }
}
