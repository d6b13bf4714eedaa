import { element } from "./elements.js";

const MOST_PIXELS = 16_000_000; // phones refuse a larger canvas

/** Replays marks on a canvas, at the screen's own resolution. */
export class Picture {
  canvas = element("canvas", { role: "img" });
  #background = element("canvas");
  /** @type {Recording | undefined} */
  #backgroundOf;
  #depth = 0;
  #scale = 1;
  /** @type {Map<string, Path2D>} */
  #shapes = new Map();

  /**
   * @param {Content} content
   * @param {ImageBitmap[]} images
   */
  constructor(content, images) {
    this.content = content;
    this.images = images;
  }

  /**
   * @param {number} width in CSS pixels
   * @param {number} shape its width over its height
   * @param {number} density the screen's pixels for each of those
   */
  resize(width, shape, density) {
    const across = Math.round(Math.min(width * density, Math.sqrt(MOST_PIXELS * shape))) || 1;
    this.canvas.style.width = `${Math.round(width * density) / density}px`;
    for (const canvas of [this.canvas, this.#background]) {
      const up = Math.round(across / shape) || 1;
      if (canvas.width === across && canvas.height === up) continue;
      canvas.width = across;
      canvas.height = up;
      this.#backgroundOf = undefined;
    }
  }

  /**
   * @param {Recording} recording
   * @param {number} frame
   */
  show(recording, frame) {
    const [background, screen] = [this.#background, this.canvas].map(contextOf);
    this.#scale = this.canvas.width / recording.size[0];
    if (recording !== this.#backgroundOf || recording.depths[frame] < this.#depth) {
      background.fillStyle = this.content.colours.paper;
      background.fillRect(0, 0, this.canvas.width, this.canvas.height);
      this.#backgroundOf = recording;
      this.#depth = 0;
    }
    this.#draw(background, recording.background.slice(this.#depth, recording.depths[frame]));
    this.#depth = recording.depths[frame];
    screen.drawImage(this.#background, 0, 0);
    this.#draw(screen, recording.frames[frame]);
  }

  /**
   * Where a pointer is, in the recording's own units.
   * @param {MouseEvent} event
   * @param {Recording} recording
   */
  placeOf(event, recording) {
    const { left, bottom, width } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, bottom - event.clientY].map(
      (at) => (at * recording.size[0]) / width,
    );
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Mark[]} marks
   */
  #draw(context, marks) {
    for (const [number, data] of marks) {
      const style = this.content.styles[number];
      context.save();
      if (style.box) {
        // Along whole pixels, since a soft edge would need a mask for every mark.
        const [left, bottom, right, top] = style.box.map((at) => Math.round(at * this.#scale));
        context.beginPath();
        context.rect(left, context.canvas.height - top, right - left, top - bottom);
        context.clip();
      }
      context.setTransform(this.#scale, 0, 0, -this.#scale, 0, context.canvas.height);
      if (style.clip) context.clip(new Path2D(style.clip));
      setStyle(context, style);
      if (style.unit) context.scale(style.unit, style.unit);
      if (typeof data === "string") paint(context, style, new Path2D(data));
      else if (style.image === undefined) this.#stamp(context, style, data);
      else {
        context.transform(data[0], data[1], data[2], data[3], data[4], data[5]);
        context.drawImage(this.images[style.image], 0, 0, 1, 1);
      }
      context.restore();
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Style} style
   * @param {number[]} stamps
   */
  #stamp(context, style, stamps) {
    const [a, b] = style.matrix ?? [1, 0];
    for (let at = 0; at < stamps.length; at += 3) {
      const key = `${stamps[at]} ${a} ${b}`;
      let shape = this.#shapes.get(key);
      if (!shape) {
        shape = new Path2D();
        shape.addPath(new Path2D(this.content.shapes[stamps[at]]), { a, b, c: -b, d: a });
        this.#shapes.set(key, shape);
      }
      context.translate(stamps[at + 1], stamps[at + 2]);
      paint(context, style, shape);
    }
  }
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Style} style
 */
function setStyle(context, style) {
  if (style.fill) context.fillStyle = style.fill;
  if (style.stroke) context.strokeStyle = style.stroke;
  context.lineWidth = style.width ?? 1;
  context.lineCap = style.cap ?? "butt";
  context.lineJoin = style.join ?? "miter";
  context.setLineDash(style.dashes ?? []);
  context.lineDashOffset = style.dashOffset ?? 0;
  context.globalAlpha = style.alpha ?? 1;
  context.imageSmoothingEnabled = style.isSmooth ?? true;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Style} style
 * @param {Path2D} path
 */
function paint(context, style, path) {
  if (style.fill) context.fill(path);
  if (style.stroke) context.stroke(path);
}
