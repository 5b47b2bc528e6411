// The player as a Streamlit component. Streamlit calls this again on new data and on a change of theme.

const MOST_SCENES_KEPT = 8;
// A proxy may put the app under any path. Streamlit's own files are found from this address too.
const LOADED_AT = performance.getEntriesByType("navigation")[0].name;

// The latest scenes of all pages, oldest first. The player need not draw one of these again.
const kept = new Map();
const panelsIn = ({ scene }) => panelsOf.get(scene) ?? [];

const newSerial = () => `${Date.now()} ${performance.now()}`;
const isThemeDark = (holder) => isDark(getComputedStyle(holder).getPropertyValue("--st-background-color"));

function entryOf({ key, revision }) {
  const name = `${key} ${revision}`;
  const entry = kept.get(name) ?? {};
  kept.delete(name);
  if (kept.size >= MOST_SCENES_KEPT) forgetOldest();
  kept.set(name, entry);
  return entry;
}

/** A scene that is on show stays, however many others have come and gone beside it. */
function forgetOldest() {
  for (const [name, entry] of kept) {
    if (panelsIn(entry).some((panel) => panel.root.isConnected)) continue;
    // Until it is purged, a plot is held by plotly's listeners on the window.
    for (const { player, plot } of panelsIn(entry)) player.Plotly.purge(plot);
    kept.delete(name);
    return;
  }
}

function sceneOf(data, bytes) {
  const entry = entryOf(data);
  if (!entry.scene) Object.assign(entry, decodeParcel(bytes, data.opening));
  if (entry.earlyRest) takeRest(data, entry.earlyRest);
  return entry.scene;
}

/** The other frames of a large scene come after its picture, as a component that shows nothing. */
function takeRest(data, bytes) {
  const entry = entryOf(data);
  // Components that have both waited for this module are called in either order.
  entry.earlyRest = entry.scene ? null : bytes;
  if (!entry.complete) return;
  const arrays = entry.complete(bytes);
  entry.complete = null;
  for (const panel of panelsIn(entry)) panel.takeFrames(arrays);
}

function loadPlotly(path) {
  window.lambdascopePlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL(path, LOADED_AT).href;
    script.onload = () => resolve(window.Plotly);
    script.onerror = (error) => {
      window.lambdascopePlotly = null;
      reject(error);
    };
    document.head.append(script);
  });
  return window.lambdascopePlotly;
}

class Mounted {
  constructor(holder, key) {
    Object.assign(this, { holder, key, serial: null });
    this.listener = () => this.followCue();
    window.addEventListener("lambdascope-cue", this.listener);
    this.leaving = () => this.keepView();
    window.addEventListener("pagehide", this.leaving);
  }

  /** Python does not hear which views are open, or whether they are presented, so the tab keeps that. */
  keepView() {
    if (!this.player) return;
    const { active, chart, stop } = this.player.presenter;
    const views = this.player.panels.map((panel) => panel.viewIndex);
    const view = { revision: this.revision, views, active, chart, stop };
    sessionStorage.setItem(`lambdascope ${this.key}`, JSON.stringify(view));
  }

  restoreView() {
    const view = JSON.parse(sessionStorage.getItem(`lambdascope ${this.key}`));
    sessionStorage.removeItem(`lambdascope ${this.key}`);
    if (view?.revision !== this.revision) return;
    const { panels, presenter } = this.player;
    view.views.forEach((index, i) => index && panels[i].setView(index));
    presenter.stop = view.stop;
    if (view.active) presenter.enter(view.chart);
  }

  async update(data, bytes, setStateValue) {
    const scene = this.revision === data.revision ? this.player.scene : sceneOf(data, bytes);
    // Keeps the page from jumping when plotly has loaded.
    this.holder.style.minHeight = data.height;
    const Plotly = await loadPlotly(data.plotly);
    this.holder.style.minHeight = "";
    if (this.isGone) return;
    this.setStateValue = setStateValue;
    this.player ??= new Player(this.holder, Plotly);
    this.player.host = this.host(data);
    this.player.dark = isThemeDark(this.holder);
    if (this.revision === data.revision) return this.player.fit();
    Object.assign(this, { revision: data.revision, serial: null });
    this.player.load(scene, data.words, this.cue);
    this.restoreView();
  }

  /** `place` is where this scene stands among the lessons, if it is one of theirs. */
  host({ is_pinnable, place }) {
    const pin = (shown) => {
      hostedTalk.expectPin();
      this.setStateValue("pin", { ...shown, serial: newSerial() });
    };
    return {
      report: (news) => this.send(news),
      pin: is_pinnable ? pin : null,
      startTalk: () => hostedTalk.hasPins && hostedTalk.start(null),
      leadsOn: () => place && !hostedTalk.hasPins,
      stepOn: (direction) => hostedTalk.talk.start(place, direction, () => this.player.presenter.leave(true)),
      onPresenting: (isOn) => place && hostedTalk.want(isOn),
    };
  }

  send(news) {
    this.serial = newSerial();
    this.setStateValue("news", { ...news, serial: this.serial });
  }

  /** Python's word on the value counts only once it has heard the latest from here. */
  get cue() {
    const cue = window.lambdascopeCues?.[this.key];
    if (!cue || cue.value === null || cue.revision !== this.revision) return null;
    const isCurrent = this.serial === null || cue.serial === this.serial;
    return isCurrent ? { value: cue.value, frame: JSON.parse(cue.frame) } : null;
  }

  followCue() {
    const { cue } = this;
    if (cue && !this.player.isBusy) this.player.cue(cue);
  }

  remove() {
    this.isGone = true;
    window.removeEventListener("lambdascope-cue", this.listener);
    window.removeEventListener("pagehide", this.leaving);
    this.player?.destroy();
    delete this.holder.lambdascope;
  }
}

export default function (component) {
  const holder = component.parentElement;
  const [data, bytes] = firstLine(component.data);
  if (data.is_rest) return takeRest(data, bytes);
  if (data.is_talk) return void hostedTalk.update(holder, data, bytes, component.setStateValue);
  const mounted = (holder.lambdascope ??= new Mounted(holder, data.key));
  mounted.update(data, bytes, component.setStateValue);
  return () => mounted.remove();
}
