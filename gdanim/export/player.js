// A custom element, so that any number of players share a page without touching its styles.
(() => {
  if (customElements.get("gdanim-player")) return;

  const SPEEDS = [0.25, 0.5, 1, 2, 4];
  const ICONS = {
    play: "M7 4l13 8-13 8z",
    pause: "M6 4h4v16H6zM14 4h4v16h-4z",
    previous: "M5 5h3v14H5zM20 5v14L9 12z",
    next: "M16 5h3v14h-3zM4 5v14l11-7z",
  };
  const TEMPLATE = `
    <style>
      :host { display: block; outline-offset: -2px; }
      .player { display: flex; flex-direction: column; background: var(--paper); color: var(--ink);
        font: 16px/1.4 system-ui, sans-serif; max-width: var(--width); }
      canvas { width: 100%; min-height: 0; object-fit: contain; cursor: pointer; }
      .alone { height: 100vh; max-width: none; justify-content: center; }
      .controls { display: flex; align-items: center; gap: 6px; padding: 6px 12px 0; }
      button, select { flex: none; height: 36px; background: var(--paper); color: inherit;
        font: inherit; border: 1px solid #8888; border-radius: 6px; cursor: pointer; }
      button { width: 40px; padding: 6px; }
      svg { width: 100%; height: 100%; fill: currentColor; }
      input { flex: 1; min-width: 0; accent-color: var(--accent); }
      output { flex: none; height: 2.8em; padding: 4px 12px; overflow: auto;
        font-variant-numeric: tabular-nums; }
    </style>
    <div class="player">
      <canvas role="img"></canvas>
      <div class="controls">
        <button id="previous"><svg viewBox="0 0 24 24"><path/></svg></button>
        <button id="play"><svg viewBox="0 0 24 24"><path/></svg></button>
        <button id="next"><svg viewBox="0 0 24 24"><path/></svg></button>
        <input type="range" min="0" value="0">
        <select></select>
      </div>
      <output></output>
    </div>`;

  // Each frame is a count, four planes of gaps between changed pixels, and an XOR for each pixel.
  async function readChanges(base64) {
    const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
    const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
    const buffer = await new Response(stream).arrayBuffer();
    const changes = [];
    for (let at = 0; at < buffer.byteLength; ) {
      const length = 5 * new DataView(buffer).getUint32(at, true);
      changes.push(new Uint8Array(buffer, at + 4, length));
      at += 4 + length;
    }
    return changes;
  }

  class Screen {
    constructor(canvas, { size, palette, blank }, changes) {
      [canvas.width, canvas.height] = size;
      this.context = canvas.getContext("2d");
      this.image = this.context.createImageData(...size);
      this.pixels = new Uint32Array(this.image.data.buffer);
      this.indices = new Uint8Array(this.pixels.length).fill(blank);
      this.palette = new Uint32Array(Uint8Array.from(palette.flatMap((rgb) => [...rgb, 255])).buffer);
      this.pixels.fill(this.palette[blank]);
      this.changes = changes;
      this.frame = -1;
    }

    show(frame) {
      while (this.frame < frame) this.flip(this.changes[++this.frame]);
      while (this.frame > frame) this.flip(this.changes[this.frame--]);
      this.context.putImageData(this.image, 0, 0);
    }

    flip(bytes) {
      const n = bytes.length / 5;
      for (let i = 0, at = 0; i < n; i++) {
        at += bytes[i] | (bytes[n + i] << 8) | (bytes[2 * n + i] << 16) | (bytes[3 * n + i] << 24);
        this.pixels[at] = this.palette[(this.indices[at] ^= bytes[4 * n + i])];
      }
    }
  }

  class Player extends HTMLElement {
    async connectedCallback() {
      if (this.about) return;
      const about = (this.about = JSON.parse(this.dataset.about));
      const changes = await readChanges(this.dataset.frames);
      this.attachShadow({ mode: "open" }).innerHTML = TEMPLATE;
      this.screen = new Screen(this.part("canvas"), about, changes);
      this.last = changes.length - 1;
      this.stops = about.stops;
      this.dress();
      this.listen();
      this.show(0);
      this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
    }

    part(selector) {
      return this.shadowRoot.querySelector(selector);
    }

    dress() {
      const { alone, alt, colours, decimal, size, words } = this.about;
      const player = this.part(".player");
      player.classList.toggle("alone", alone);
      for (const [name, value] of Object.entries({ ...colours, width: `${size[0]}px` })) {
        player.style.setProperty(`--${name}`, value);
      }
      this.tabIndex = 0;
      this.part("canvas").setAttribute("aria-label", alt);
      this.part("input").max = this.last;
      this.part("input").setAttribute("aria-label", words.iteration);
      this.part("select").setAttribute("aria-label", words.speed);
      for (const speed of SPEEDS) {
        const text = `${speed}\u00d7`.replace(".", decimal);
        this.part("select").add(new Option(text, speed, speed === 1, speed === 1));
      }
      this.nameButton("#previous", "previous");
      this.nameButton("#next", "next");
    }

    nameButton(selector, name) {
      this.part(selector).title = this.about.words[name];
      this.part(selector).setAttribute("aria-label", this.about.words[name]);
      this.part(`${selector} path`).setAttribute("d", ICONS[name]);
    }

    listen() {
      const toggle = () => this.setPlaying(!this.playing);
      const next = () => this.hold(this.stops.find((stop) => stop > this.screen.frame) ?? this.last);
      const previous = () => this.hold(this.stops.findLast((stop) => stop < this.screen.frame) ?? 0);
      this.part("#play").onclick = this.part("canvas").onclick = toggle;
      this.part("#next").onclick = next;
      this.part("#previous").onclick = previous;
      this.part("input").oninput = (event) => this.hold(Number(event.target.value));

      // A presenter's clicker sends Page Up and Page Down.
      const keys = {
        ArrowRight: next, ArrowDown: next, PageDown: next,
        ArrowLeft: previous, ArrowUp: previous, PageUp: previous,
        Home: () => this.hold(0), End: () => this.hold(this.last), " ": toggle,
      };
      (this.about.alone ? document : this).addEventListener("keydown", (event) => {
        const own = { SELECT: [" ", "ArrowUp", "ArrowDown"], BUTTON: [" "] };
        const isTaken = own[event.composedPath()[0].tagName]?.includes(event.key);
        if (isTaken || !keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        event.stopPropagation();
        keys[event.key]();
      });
    }

    show(frame) {
      this.screen.show(frame);
      let named = frame;
      while (!(named in this.about.captions)) named--;
      this.part("output").textContent = this.about.captions[named];
      this.part("input").value = frame;
      this.part("input").setAttribute("aria-valuetext", this.about.captions[named]);
    }

    hold(frame) {
      this.setPlaying(false);
      this.show(frame);
    }

    setPlaying(playing) {
      this.playing = playing;
      this.nameButton("#play", playing ? "pause" : "play");
      this.part("output").setAttribute("aria-live", playing ? "off" : "polite");
      cancelAnimationFrame(this.request);
      if (!playing) return;

      const { fps, pause } = this.about;
      let clock = this.screen.frame === this.last ? 0 : this.screen.frame;
      let before;
      const tick = (now) => {
        if (!this.isConnected) return this.setPlaying(false);
        clock += ((now - (before ?? now)) / 1000) * fps * this.part("select").value;
        clock %= this.last + 1 + pause * fps;
        before = now;
        const frame = Math.min(Math.floor(clock), this.last);
        if (frame !== this.screen.frame) this.show(frame);
        this.request = requestAnimationFrame(tick);
      };
      this.request = requestAnimationFrame(tick);
    }
  }

  customElements.define("gdanim-player", Player);
})();
