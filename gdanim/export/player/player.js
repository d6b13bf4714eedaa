import { element } from "./elements.js";
import { Header } from "./header.js";
import { listenToKeys } from "./keys.js";
import { Picture } from "./picture.js";
import { Playback } from "./playback.js";
import { Sliders } from "./sliders.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4];
/** @type {Partial<Record<Word, string>>} */
const ICONS = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  previous: "M5 5h3v14H5zM20 5v14L9 12z",
  next: "M16 5h3v14h-3zM4 5v14l11-7z",
  full_screen: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};
// In CSS pixels.
const LEAST_EM = 10.5;
const NEVER_STACKED = 900;

/** Puts the parts together, and fits them to the room that the page gives. */
class Player {
  isInView = true;
  #recording = 0;
  #isInDeck = false;
  #postedHeight = 0;

  /**
   * @param {HTMLElement} host
   * @param {Content} content
   * @param {ImageBitmap[]} images
   */
  constructor(host, content, images) {
    this.host = host;
    this.content = content;
    this.header = new Header(content);
    this.picture = new Picture(content, images);
    this.playback = new Playback(content, () => this.#show());
    this.sliders = new Sliders(content, () => this.fit());
    this.playButton = this.#button("play", () => this.playback.toggle());
    const range = { type: "range", max: content.rests.length - 1 };
    this.scrubber = element("input", { ...range, "aria-label": content.words.iteration });
    this.scrubber.oninput = () => this.playback.hold(content.rests[this.scrubber.valueAsNumber]);
    this.frame = element("div", { class: "picture" }, this.picture.canvas);
    this.controls = element("div", { class: "controls" }, this.sliders.node, this.#transport());
    const parts = [this.header.node, this.frame, this.controls];
    // It can take the focus, so that a click on the picture brings it the keys.
    const group = { role: "group", tabindex: -1, "aria-label": content.words.player };
    this.node = element("div", { class: "player", lang: content.language, ...group }, ...parts);
    for (const [name, colour] of Object.entries(content.colours)) {
      this.node.style.setProperty(`--${name}`, colour);
    }
    this.#listenToPointer();
  }

  step = (/** @type {1 | -1} */ direction) => this.playback.step(direction, this.sliders.scene.end);

  joinDeck() {
    this.#isInDeck = true;
    this.fit();
  }

  fit() {
    const { host, node, frame } = this;
    const { recordings } = this.sliders.scene;
    const width = host.clientWidth;
    const isNarrow =
      width < Math.min((LEAST_EM * recordings[0].size[0]) / this.content.em, NEVER_STACKED);
    this.#recording = isNarrow ? recordings.length - 1 : 0;
    const [across, up] = recordings[this.#recording].size;
    const ownsWindow = host.hasAttribute("alone") || host.matches(":fullscreen");
    node.classList.toggle("narrow", isNarrow);
    node.classList.toggle("window", ownsWindow);
    node.classList.toggle("framed", parent !== window && !host.matches(":fullscreen"));
    frame.style.aspectRatio = `${across} / ${up}`;
    frame.style.setProperty("--least", `${(LEAST_EM * up) / this.content.em}px`);

    // A deck enlarges its slides, and a frame inside it can only guess by how much.
    const enlarged = this.#isInDeck
      ? Math.max(outerWidth / innerWidth, 1)
      : host.getBoundingClientRect().width / host.offsetWidth || 1;
    const density = devicePixelRatio * enlarged * (visualViewport?.scale ?? 1);
    const room = Math.min(frame.clientWidth, ((frame.clientHeight + 1) * across) / up);
    this.picture.resize(room, across / up, density);
    this.#show();

    const bars = this.header.node.offsetHeight + this.controls.offsetHeight;
    const height = Math.ceil(bars + (frame.clientWidth * up) / across) + 1;
    if (node.matches(".window.framed") && width && height !== this.#postedHeight) {
      parent.postMessage({ gdanimHeight: height }, "*");
      this.#postedHeight = height;
    }
  }

  #show() {
    const { scene } = this.sliders;
    const { frame, isPlaying } = this.playback;
    if (isPlaying && !this.isInView) return; // a notebook may hold many
    this.picture.show(scene.recordings[this.#recording], frame);
    this.picture.canvas.ariaLabel = scene.alt;
    this.header.readouts.ariaLive = isPlaying ? "off" : "polite";
    this.header.show(scene, frame);
    this.scrubber.valueAsNumber = this.content.rests.findLastIndex((rest) => rest <= frame);
    this.scrubber.ariaValueText = scene.times[frame];
    this.#name(this.playButton, isPlaying ? "pause" : "play");
  }

  #transport() {
    const { words, language } = this.content;
    const speed = element("select", { "aria-label": words.speed });
    for (const own of SPEEDS) {
      speed.add(new Option(`${own.toLocaleString(language)}\u00d7`, `${own}`, false, own === 1));
    }
    speed.onchange = () => {
      this.playback.speed = Number(speed.value);
    };
    const fullScreen = this.#button("full_screen", () =>
      document.fullscreenElement ? document.exitFullscreen() : this.host.requestFullscreen(),
    );
    fullScreen.hidden = !document.fullscreenEnabled;
    const previous = this.#button("previous", () => this.step(-1));
    const next = this.#button("next", () => this.step(1));
    const parts = [previous, this.playButton, next, this.scrubber, speed, fullScreen];
    return element("div", { class: "transport" }, ...parts);
  }

  /**
   * @param {Word} word
   * @param {() => unknown} onClick
   */
  #button(word, onClick) {
    const icon = element("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, element("path"));
    const button = element("button", {}, icon);
    button.onclick = onClick;
    this.#name(button, word);
    return button;
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {Word} word
   */
  #name(button, word) {
    if (button.title === this.content.words[word]) return;
    button.ariaLabel = button.title = this.content.words[word];
    button.querySelector("path")?.setAttribute("d", ICONS[word] ?? "");
  }

  #listenToPointer() {
    const { canvas } = this.picture;
    /** @param {MouseEvent} event */
    const startAt = (event) => {
      const place = this.picture.placeOf(event, this.sliders.scene.recordings[this.#recording]);
      return this.sliders.startNear(place, this.#recording);
    };
    canvas.onclick = (event) => {
      const pick = startAt(event);
      if (pick) pick();
      else this.playback.toggle();
    };
    canvas.onmousemove = (event) => {
      const pick = startAt(event);
      canvas.style.cursor = pick ? "crosshair" : "";
      if (event.buttons === 1) pick?.();
    };
  }
}

/** @param {string} base64 */
function blobOf(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Blob([bytes]);
}

/**
 * @param {string} base64
 * @returns {Promise<Content>}
 */
async function unpacked(base64) {
  const stream = blobOf(base64).stream().pipeThrough(new DecompressionStream("deflate"));
  const content = await new Response(stream).json();
  // A mark is written once. From then on it is a number: how many new marks came before it.
  /** @type {Mark[]} */
  const seen = [];
  for (const { recordings } of /** @type {{recordings: Recording<Mark | number>[]}[]} */ (
    content.scenes
  )) {
    for (const marks of recordings.flatMap(({ background, frames }) => [background, ...frames])) {
      for (const [at, mark] of marks.entries()) {
        if (typeof mark === "number") marks[at] = seen[mark];
        else seen.push(mark);
      }
    }
  }
  return content;
}

/**
 * A custom element, so that any number of players share a page without touching its styles.
 * @param {string} css
 */
export function define(css) {
  class Figure extends HTMLElement {
    /** @type {Promise<Player> | undefined} */
    #player;
    #connection = new AbortController();

    async connectedCallback() {
      this.#connection = new AbortController();
      const { signal } = this.#connection;
      this.#player ??= this.#build();
      const player = await this.#player;
      if (signal.aborted) return;
      listenToKeys(this, player, signal);
      const fit = () => player.fit();
      const observer = new ResizeObserver(() => requestAnimationFrame(fit));
      for (const watched of [this, player.frame]) observer.observe(watched);
      visualViewport?.addEventListener("resize", fit, { signal });
      signal.addEventListener("abort", () => {
        observer.disconnect();
        player.playback.pause();
      });
      fit();
      player.playback.begin();
    }

    disconnectedCallback() {
      this.#connection.abort();
    }

    async #build() {
      const content = await unpacked(this.dataset.content ?? "");
      const images = await Promise.all(content.images.map((png) => createImageBitmap(blobOf(png))));
      const player = new Player(this, content, images);
      new IntersectionObserver((changes) => {
        player.isInView = changes[changes.length - 1].isIntersecting;
      }).observe(this);
      const root = this.attachShadow({ mode: "open", delegatesFocus: true });
      root.append(element("style", {}, css), player.node);
      return player;
    }
  }
  if (!customElements.get("gdanim-figure")) customElements.define("gdanim-figure", Figure);
}
