import { element, nodesOf, plainText } from "./elements.js";

const MOST_LARGE_LETTERS = 82;

/** The title and the numbers, as real text. */
export class Header {
  readouts = element("div", { class: "readouts", role: "status" });
  node = element("div", { class: "header" }, this.readouts);
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Rich[]} */
  #shown = [];

  /** @param {Content} content */
  constructor({ title, scenes }) {
    if (title) this.node.prepend(element("h1", {}, ...nodesOf(title)));
    // Each readout keeps room for its longest text, so that no digit moves its neighbours.
    /** @type {string[]} */
    const longest = [];
    for (const scene of scenes) {
      for (const [slot, { texts }] of scene.readouts.entries()) {
        for (const text of texts) {
          const plain = typeof text === "string" ? text : plainText(text);
          if (plain.length >= (longest[slot]?.length ?? 0)) longest[slot] = plain;
        }
      }
    }
    this.slots = longest.map((text) => {
      const line = element("path", { d: "M0 0H12" });
      const sample = element("svg", { viewBox: "0 -1 12 2", "aria-hidden": "true" }, line);
      const words = element("span");
      const room = element("span", { class: "room", "data-longest": text }, words);
      return { line, sample, words, node: element("span", { class: "readout" }, sample, room) };
    });
    this.readouts.append(...this.slots.flatMap(({ node }) => [node, " "]));
    this.readouts.classList.toggle("many", longest.join("").length > MOST_LARGE_LETTERS);
  }

  /**
   * @param {Scene} scene
   * @param {number} frame
   */
  show(scene, frame) {
    for (const [slot, { line, sample, words, node }] of this.slots.entries()) {
      const readout = scene.readouts.at(slot);
      if (scene !== this.#scene) {
        node.style.color = readout?.colour ?? "";
        node.style.fontWeight = readout?.isBold ? "bold" : "";
        sample.style.display = readout?.dashes ? "" : "none";
        line.style.strokeDasharray = readout?.dashes?.join() ?? "";
      }
      const text = readout?.texts[frame] ?? "";
      if (text !== this.#shown[slot]) words.replaceChildren(...nodesOf(text));
      this.#shown[slot] = text;
    }
    this.#scene = scene;
  }
}
