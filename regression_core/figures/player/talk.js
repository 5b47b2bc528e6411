// Presents a deck (see talk/deck.py): stops of many scenes, which are all in the browser beforehand.

class Talk {
  /** `onLeave` hears the place at which the talk was left. */
  constructor(onLeave = () => {}) {
    Object.assign(this, { onLeave, scenes: new Map(), stops: null, player: null, awaited: null });
  }

  /** Takes a deck's stops, and those of its scenes that are new. A talk that is under way goes on. */
  take(Plotly, words, stops, scenes) {
    Object.assign(this, { Plotly, words });
    for (const [name, scene] of Object.entries(scenes))
      if (!this.scenes.has(name)) this.scenes.set(name, decode(scene));
    const listed = JSON.stringify(stops);
    if (listed !== this.listed && stops.every((stop) => this.scenes.has(stop.scene))) {
      const current = this.stops?.[this.player?.presenter.stop];
      this.listed = listed;
      this.stops = stops.map((stop) => ({
        ...stop,
        scene: this.scenes.get(stop.scene),
        extra: stop.extra && decode(JSON.parse(stop.extra)),
      }));
      if (current) this.start(current.place);
      this.forgetAllBut(new Set(stops.map((stop) => stop.scene)));
    }
    if (this.awaited && this.stops) this.start(...this.awaited);
  }

  /** The stops no longer hold. Their scenes are kept, since the next deck may share them. */
  expire() {
    if (!this.player) Object.assign(this, { stops: null, listed: null });
  }

  forgetAllBut(names) {
    for (const [name, scene] of this.scenes) {
      if (names.has(name)) continue;
      for (const { plot } of panelsOf.get(scene) ?? []) this.Plotly.purge(plot);
      this.scenes.delete(name);
    }
  }

  /** Presents from `steps` after the first stop of a place, as soon as the deck is here. */
  start(place = null, steps = 0, onReady = () => {}) {
    this.awaited = this.stops ? null : [place, steps, onReady];
    if (!this.stops) return;
    onReady();
    if (!this.stops.length) return this.player ? this.player.presenter.leave() : giveScreenBack();
    const first = Math.max(
      this.stops.findIndex((stop) => stop.place === place),
      0,
    );
    this.player ??= this.newPlayer();
    this.player.presenter.goTo(clamp(first + steps, 0, this.stops.length - 1), steps);
  }

  newPlayer() {
    // What the talk covers is out of reach, for the Tab key and for screen readers too.
    const covered = [...document.body.children].filter((part) => !part.inert);
    const focused = document.activeElement;
    for (const part of covered) part.inert = true;
    const talk = this;
    const player = new Player(document.body, this.Plotly, {
      get stops() {
        return talk.stops;
      },
      onPresenting: (isOn) => {
        if (isOn) return;
        const { place } = this.stops.find((stop) => stop.scene === player.scene) ?? {};
        player.destroy();
        this.player = null;
        for (const part of covered) part.inert = false;
        focused?.focus({ preventScroll: true });
        this.onLeave(place);
      },
    });
    return Object.assign(player, { words: this.words, dark: this.dark });
  }
}
