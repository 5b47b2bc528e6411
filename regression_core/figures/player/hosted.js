// The talk of a Streamlit page. Python sends its deck, without the scenes that are here already.

const TALK_KEPT = "lambdascope talk";

class HostedTalk {
  constructor() {
    this.talk = new Talk((place) => this.left(place));
    // A click on one of these is the browser's leave to take the screen, so it is not sent to Python.
    const press = (event) => {
      const place = event.target.closest?.("button")?.closest("[class*=st-key-present_]");
      if (!place) return;
      event.stopPropagation();
      this.start(place.className.match(/st-key-present_(\w+)/)[1]);
    };
    window.addEventListener("click", press, true);
    // The Talk page has no player to hear F.
    window.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey, defaultPrevented }) => {
      const isTaken = defaultPrevented || ctrlKey || metaKey || altKey || target.matches?.(TAKES_TEXT);
      if (/^f$/i.test(key) && !isTaken && !this.talk.player && document.querySelector(".st-key-present_all"))
        this.start(null);
    });
    window.addEventListener("pagehide", () => {
      if (this.talk.player) sessionStorage.setItem(TALK_KEPT, this.talk.player.presenter.stop);
    });
    const stop = sessionStorage.getItem(TALK_KEPT);
    sessionStorage.removeItem(TALK_KEPT);
    this.resumeAt = stop && Number(stop);
  }

  /** The page says this at the start of each run, which is long before a deck can be ready. */
  get hasPins() {
    return Boolean(this.isPinUnderWay || window.lambdascopeHasPins);
  }

  expectPin() {
    this.isPinUnderWay = true;
    this.talk.expire();
  }

  /** Takes the screen at once, since the browser would refuse it by the time that a late deck has come. */
  start(place) {
    takeScreen();
    document.documentElement.classList.add("ls-awaiting");
    this.talk.start(place, 0, () => document.documentElement.classList.remove("ls-awaiting"));
    if (this.talk.awaited) document.addEventListener("fullscreenchange", this.giveUp);
    return true;
  }

  giveUp = () => {
    if (document.fullscreenElement) return;
    document.removeEventListener("fullscreenchange", this.giveUp);
    document.documentElement.classList.remove("ls-awaiting", "ls-covered");
    this.talk.awaited = null;
  };

  /** The lessons' deck is large, so it is asked for only while one of them is being presented. */
  want(isWanted, leftAt = null) {
    if (!isWanted) this.talk.awaited = null;
    this.isWanted = isWanted;
    this.tell(leftAt);
  }

  left(place) {
    if (this.isWanted) this.want(false, place);
  }

  tell(leftAt = null) {
    const state = { has: [...this.talk.scenes.keys()], is_wanted: Boolean(this.isWanted), left_at: leftAt };
    this.setStateValue?.("state", { ...state, serial: newSerial() });
  }

  async update(holder, data, bytes, setStateValue) {
    this.setStateValue = setStateValue;
    window.lambdascopeHasPins = data.has_pins;
    this.isPinUnderWay = false;
    this.talk.dark = isThemeDark(holder);
    if (this.resumeAt !== null) {
      this.talk.start(null, this.resumeAt);
      this.resumeAt = null;
      if (!data.stops) this.isWanted = true;
    }
    if (!data.stops) {
      this.talk.expire();
      if (this.isWanted) this.tell();
      return;
    }
    const scenes = JSON.parse(new TextDecoder().decode(bytes));
    this.talk.take(await loadPlotly(data.plotly), data.words, data.stops, scenes);
    const isMissing = data.stops.some((stop) => !this.talk.scenes.has(stop.scene));
    if (isMissing || Object.keys(scenes).length) this.tell();
  }
}

const hostedTalk = new HostedTalk();
