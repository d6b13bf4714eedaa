// The course index's buttons. Without this script, the page still shows every figure and command.

const COPIED_MILLISECONDS = 2000;

/**
 * A browser can't stop a GIF, so its last frame takes its place.
 * @param {HTMLButtonElement} button
 * @param {HTMLSourceElement} lastFrame
 */
function connectPause(button, lastFrame) {
  const reducedMotion = matchMedia(lastFrame.media);
  /** @param {boolean} isPaused */
  const show = (isPaused) => {
    lastFrame.media = isPaused ? "all" : "not all";
    button.textContent = button.dataset[isPaused ? "play" : "pause"] ?? "";
  };
  button.addEventListener("click", () => show(lastFrame.media !== "all"));
  reducedMotion.addEventListener("change", () => show(reducedMotion.matches));
  show(reducedMotion.matches);
  button.hidden = false;
}

/**
 * @param {HTMLButtonElement} button
 * @param {HTMLPreElement} command
 */
function connectCopy(button, command) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command.textContent ?? "");
    } catch {
      // A page served over plain HTTP has no navigator.clipboard.
      getSelection()?.selectAllChildren(command);
      if (!document.execCommand("copy")) return;
    }
    button.textContent = button.dataset.copied ?? "";
    setTimeout(() => (button.textContent = label), COPIED_MILLISECONDS);
  });
  button.hidden = false;
}

// A player says how tall it is. Listening starts before any of them has loaded.
addEventListener("message", ({ source, data }) => {
  const frame = [...document.querySelectorAll("iframe")].find(
    (one) => one.contentWindow === source,
  );
  if (frame && Number.isFinite(data?.gdanimHeight)) frame.style.height = `${data.gdanimHeight}px`;
});

addEventListener("DOMContentLoaded", () => {
  for (const section of document.querySelectorAll("section")) {
    const lastFrame = section.querySelector("source");
    const command = section.querySelector("pre");
    for (const button of section.querySelectorAll("button")) {
      if (button.matches(".pause") && lastFrame) connectPause(button, lastFrame);
      if (button.matches(".copy") && command) connectCopy(button, command);
    }
  }
});
