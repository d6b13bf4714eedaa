// Everything is built from nodes, never from markup, so that a user's text stays text.

const SVG_TAGS = ["svg", "path"];

/**
 * @template {keyof HTMLElementTagNameMap | "svg" | "path"} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {Tag extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag] : SVGElement}
 */
export function element(tag, attributes = {}, ...children) {
  const made = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return /** @type {never} */ (made);
}

/** @param {Rich} text */
export function nodesOf(text) {
  return [text].flat().map((part) => (typeof part === "string" ? part : typeset(part)));
}

/** @param {Rich} text */
export function plainText(text) {
  const parts = [text].flat().map((part) => (typeof part === "string" ? part : part.source));
  return parts.join("");
}

/** @param {Maths} maths */
function typeset({ source, outline, size, width }) {
  const viewBox = `0 ${-size} ${width} ${size}`;
  const path = element("path", { d: outline, transform: "scale(1 -1)" });
  return element("svg", { class: "maths", viewBox, role: "img", "aria-label": source }, path);
}
