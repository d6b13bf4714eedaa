// The keyboard and a presenter's clicker, which the player shares with any deck around it.

/** @type {Record<string, 1 | -1 | undefined>} */
const DIRECTIONS = {
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
};

/**
 * @typedef {object} Controlled
 * @property {import("./playback.js").Playback} playback
 * @property {(direction: 1 | -1) => boolean} step
 * @property {() => void} joinDeck
 */

/**
 * @param {HTMLElement} host
 * @param {Controlled} player
 * @param {AbortSignal} signal
 */
export function listenToKeys(host, player, signal) {
  const isAlone = host.hasAttribute("alone");
  const isFramed = isAlone && parent !== window;
  let isOnSlide = false;

  /** @param {KeyboardEvent} event */
  const isOurs = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return false;
    if (isAlone || event.composedPath().includes(host)) return true;
    // Quarto puts a notebook's output straight on a slide, where nothing gives it the focus.
    const isShown = host.closest(".reveal:not(.overview) section")?.classList.contains("present");
    return isShown && event.target === document.body;
  };

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (!isOurs(event)) return;
    const [target] = event.composedPath();
    const isControl = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (isControl && /^(Arrow|Home|End)/.test(event.key)) {
      event.stopPropagation(); // it moves the control, and no slide
    } else if (obey(event, player)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (isFramed && (isOnSlide || DIRECTIONS[event.key]) && event.key !== "Tab") {
      tellDeck("triggerKey", event.keyCode); // a key never leaves an iframe by itself
    }
  };
  addEventListener("keydown", onKey, { capture: true, signal });
  // Or the release of Space would press a focused button too.
  host.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());

  /** @param {MessageEvent} message */
  const onMessage = ({ source, data }) => {
    if (!isFramed || source !== parent || !["slide:start", "slide:stop"].includes(data)) return;
    const wasOnSlide = isOnSlide;
    isOnSlide = data === "slide:start";
    player.joinDeck();
    if (isOnSlide) {
      focus();
      if (!wasOnSlide) player.playback.begin();
    } else {
      player.playback.pause();
      if (document.hasFocus()) parent.focus();
    }
  };
  addEventListener("message", onMessage, { signal });
  if (isFramed) tellDeck("sync"); // its slide may have started before the player was listening
}

/**
 * Calls a method of reveal.js, which any other page ignores.
 * @param {string} method
 * @param {...unknown} args
 */
function tellDeck(method, ...args) {
  parent.postMessage(JSON.stringify({ method, args }), "*");
}

/**
 * It tells whether the key did anything.
 * @param {KeyboardEvent} event
 * @param {Controlled} player
 */
function obey({ key, repeat }, { playback, step }) {
  const direction = DIRECTIONS[key];
  if (key === " ") {
    if (!repeat) playback.toggle();
  } else if (key === "End") playback.hold(playback.last);
  else if (key === "Home" || (direction && !playback.isTaken)) playback.hold(0);
  else return direction !== undefined && step(direction);
  return true;
}
