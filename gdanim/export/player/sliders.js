import { element } from "./elements.js";

/** The sliders that choose a scene. The colours along each show how the run ends at each stop. */
export class Sliders {
  node = element("div", { class: "sliders" });
  #outcome = element("output", { class: "outcome" });

  /**
   * @param {Content} content
   * @param {() => void} onChange
   */
  constructor({ sliders, scenes, words }, onChange) {
    this.scenes = scenes;
    this.onChange = onChange;
    this.rows = sliders.map((slider) => {
      const { name, texts, first } = slider;
      const range = { type: "range", max: texts.length - 1, value: first, "aria-label": name };
      const input = element("input", range);
      input.addEventListener("input", () => this.#changed());
      const value = element("span");
      const room = element("span", { class: "room", "data-longest": longestOf(texts) }, value);
      this.node.append(element("label", {}, room, input));
      return { slider, input, value };
    });
    if (scenes[0].outcome) {
      const longest = longestOf(scenes.map(({ outcome }) => outcome?.text ?? ""));
      this.node.append(element("p", { class: "room", "data-longest": longest }, this.#outcome));
    }
    if (sliders.some(({ picks }) => picks)) this.node.append(element("p", {}, words.pick_start));
    this.#describe();
  }

  get scene() {
    return this.#sceneAt(this.#positions);
  }

  /**
   * The stop that is nearest to a place on the landscape, as a function that moves there.
   * @param {number[]} place
   * @param {number} recording
   */
  startNear([x, y], recording) {
    const row = this.rows.find(({ slider }) => slider.picks);
    if (!row?.slider.picks) return;
    const { area, places } = row.slider.picks[recording];
    if (x < area[0] || y < area[1] || x > area[2] || y > area[3]) return;
    const distances = places.map(([across, up]) => Math.hypot(across - x, up - y));
    return () => {
      row.input.valueAsNumber = distances.indexOf(Math.min(...distances));
      this.#changed();
    };
  }

  get #positions() {
    return this.rows.map(({ input }) => input.valueAsNumber);
  }

  /** @param {number[]} positions */
  #sceneAt(positions) {
    const counts = this.rows.map(({ slider }) => slider.texts.length);
    return this.scenes[positions.reduce((sum, at, row) => sum * counts[row] + at, 0)];
  }

  #changed() {
    this.#describe();
    this.onChange();
  }

  #describe() {
    const positions = this.#positions;
    for (const [row, { slider, input, value }] of this.rows.entries()) {
      value.textContent = slider.texts[positions[row]];
      input.setAttribute("aria-valuetext", value.textContent);
      const bands = slider.texts.map((_, stop) => {
        const colour = this.#sceneAt(positions.with(row, stop)).outcome?.colour ?? "var(--line)";
        // The handle's middle travels from half its width to half its width from the far end.
        const edge = (stop + 0.5) / (slider.texts.length - 1);
        return `${colour} 0 calc(var(--handle) / 2 + (100% - var(--handle)) * ${edge})`;
      });
      input.style.setProperty("--track", `linear-gradient(to right, ${bands.join()})`);
    }
    this.#outcome.textContent = this.scene.outcome?.text ?? "";
    this.#outcome.style.borderColor = this.scene.outcome?.colour ?? "";
  }
}

/** @param {string[]} texts */
function longestOf(texts) {
  return texts.reduce((longest, text) => (text.length > longest.length ? text : longest));
}
