// What content.py writes. Lengths in a picture are whole numbers, and y runs upwards.

interface Style {
  fill?: string;
  stroke?: string;
  width?: number;
  cap?: CanvasLineCap;
  join?: CanvasLineJoin;
  dashes?: number[];
  dashOffset?: number;
  /** It is cut to both: left, bottom, right and top, and any other outline. */
  box?: [number, number, number, number];
  clip?: string;
  /** Of path data that is coarser than the picture's own. */
  unit?: number;
  /** Of stamps: their scale times the cosine and the sine of their angle. */
  matrix?: [number, number];
  image?: number;
  alpha?: number;
  isSmooth?: boolean;
}

/** A style's number, with SVG path data, stamps or an image's matrix. See recorder.py. */
type Mark = [number, string | number[]];

/** Frame n shows the first `depths[n]` marks of the background, and its own above them. */
interface Recording<M = Mark> {
  size: [number, number];
  background: M[];
  depths: number[];
  frames: M[][];
}

type Maths = { source: string; outline: string; size: number; width: number };
type Rich = string | (string | Maths)[];

interface Readout {
  colour: string;
  isBold: boolean;
  /** Of the sample of a run's line that stands before it. */
  dashes: number[] | null;
  texts: Rich[];
}

/** The figure at one stop of the sliders. Its lists of text have an entry for each frame. */
interface Scene {
  /** The wide one, and then any for a narrow screen. */
  recordings: Recording[];
  readouts: Readout[];
  times: string[];
  /** The frame from which nothing changes. */
  end: number;
  alt: string;
  outcome?: { text: string; colour: string } | null;
}

/** Where a slider's stops lie on the landscape. */
interface Picks {
  area: [number, number, number, number];
  places: [number, number][];
}

interface Slider {
  name: string;
  texts: string[];
  first: number;
  /** For each recording. */
  picks: Picks[] | null;
}

type Word = "play" | "pause" | "previous" | "next" | "speed" | "iteration" | "full_screen";

interface Content {
  /** The last slider runs fastest through them. */
  scenes: Scene[];
  sliders: Slider[];
  styles: Style[];
  shapes: string[];
  /** PNG files, in base64. */
  images: string[];
  /** The size of an axis label. */
  em: number;
  /** The frames of the recorded iterations, and all that show a whole iteration. */
  steps: number[];
  rests: number[];
  fps: number;
  /** Seconds to hold the end before playing again; null to stay there. */
  pause: number | null;
  title: Rich;
  language: string;
  words: Record<Word | "player" | "pick_start", string>;
  colours: Record<string, string>;
}
