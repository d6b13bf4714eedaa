/** Which frame is shown, and whether it is playing. At rest it is on a whole iteration. */
export class Playback {
  speed = 1;
  isPlaying = false;
  /** Whether a viewer has chosen a frame since the figure appeared. */
  isTaken = false;
  #request = 0;

  /**
   * @param {Content} content
   * @param {() => void} onChange
   */
  constructor(content, onChange) {
    this.content = content;
    this.onChange = onChange;
    this.last = content.scenes[0].times.length - 1;
    this.frame = this.last;
  }

  /** As when it comes into view. For those who want less motion, it shows the finished figure. */
  begin() {
    this.hold(this.last);
    this.isTaken = false;
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
  }

  /** @param {number} frame */
  hold(frame) {
    cancelAnimationFrame(this.#request);
    this.isPlaying = false;
    this.isTaken = true;
    this.frame = frame;
    this.onChange();
  }

  pause() {
    const gaps = this.content.rests.map((rest) => Math.abs(rest - this.frame));
    this.hold(this.content.rests[gaps.indexOf(Math.min(...gaps))]);
  }

  toggle() {
    this.isTaken = true;
    if (this.isPlaying) this.pause();
    else this.play();
  }

  /**
   * To the next recorded iteration or the one before. It tells whether there was one.
   * @param {1 | -1} direction
   * @param {number} end the frame from which nothing changes
   */
  step(direction, end) {
    const steps = [...this.content.steps.filter((step) => step < end), this.last];
    const frame = this.frame < end ? this.frame : this.last;
    const next =
      direction > 0 ? steps.find((step) => step > frame) : steps.findLast((step) => step < frame);
    const wasPlaying = this.isPlaying;
    this.hold(next ?? frame);
    return next !== undefined || wasPlaying;
  }

  play() {
    const { fps, pause } = this.content;
    if (this.frame === this.last) this.frame = 0;
    let clock = this.frame;
    /** @type {number | undefined} */
    let before;
    /** @param {number} now */
    const tick = (now) => {
      clock += ((now - (before ?? now)) / 1000) * fps * this.speed;
      before = now;
      if (pause !== null) clock %= this.last + 1 + pause * fps;
      this.isPlaying = pause !== null || clock < this.last;
      if (this.isPlaying) this.#request = requestAnimationFrame(tick);
      const frame = Math.min(Math.floor(clock), this.last);
      if (frame === this.frame) return;
      this.frame = frame;
      this.onChange();
    };
    this.isPlaying = true;
    this.#request = requestAnimationFrame(tick);
    this.onChange();
  }
}
