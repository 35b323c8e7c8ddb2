// @ts-check
// Plays Spritewright's exports in Phaser, in PixiJS or on a canvas: hitboxes, frame events and live reload.
// Written by Spritewright. Exporting again replaces this file.
// Times are in seconds, angles in degrees clockwise, and y points down. TypeScript reads the types with `allowJs`.

/**
 * @typedef {[number, number]} Vec
 * @typedef {[number, number, number, number, number, number]} Matrix Maps x, y to a·x + b·y + tx, c·x + d·y + ty.
 * @typedef {Record<string, string | number | boolean>} Values
 * @typedef {{ name: string, values?: Values } & (
 *   { type: "point", x: number, y: number } | { type: "rectangle", x: number, y: number, w: number, h: number } |
 *   { type: "circle", x: number, y: number, radius: number } | { type: "polygon", vertices: Vec[] })} Marker
 * @typedef {{ path: string, pivot: Vec, markers: Marker[], art?: any }} Sprite `art` is what the engine draws.
 * @typedef {{ sprite: Sprite, position: number, seconds: number, values?: Values }} Step
 * @typedef {{ steps: Step[], repeats?: boolean, flipX?: boolean, flipY?: boolean }} Clip One pass of an animation.
 * @typedef {{ sprite: Sprite, flipX?: boolean, flipY?: boolean, values?: Values }} Pose
 * @typedef {Pose & { struck: Map<string, Set<Body>> }} Moment With those whom each marker's swing has hit so far.
 * @typedef {(name: string) => Promise<Uint8Array>} Read Gives a file of the export, by its name from the main file's folder.
 */

const POLL_MS = 200, SETTLE_MS = 50;
const EARLY = 1e-9; // A frame ends this much early, so that five ticks of 1/60 make one of 1/12.
const TOUCHING = 1 + 1e-9, FLAT = 1e-12;
const { abs, hypot, max, min } = Math;

// Geometry

/** @type {(m: Matrix, point: Vec) => Vec} */
const apply = ([a, b, c, d, tx, ty], [x, y]) => [a * x + b * y + tx, c * x + d * y + ty];
/** @type {(m: Matrix, x: number, y: number) => Vec} */
const unturn = ([a, b, c, d], x, y) => [(d * x - b * y) / (a * d - b * c), (a * y - c * x) / (a * d - b * c)];
/** @type {(m: Matrix, pivot: Vec, scaleX: number, scaleY: number) => Matrix} */
const about = ([a, b, c, d, tx, ty], [x, y], scaleX, scaleY) => {
  [a, b, c, d] = [a * scaleX, b * scaleY, c * scaleX, d * scaleY];
  return [a, b, c, d, tx - (a * x + b * y), ty - (c * x + d * y)];
};
/** @type {(m: { a: number, b: number, c: number, d: number, tx: number, ty: number }) => Matrix} */
const fromEngine = (m) => [m.a, m.c, m.b, m.d, m.tx, m.ty];
/** @type {(p: Vec, q: Vec, point: Vec) => number} */
const side = (p, q, point) => (q[0] - p[0]) * (point[1] - p[1]) - (q[1] - p[1]) * (point[0] - p[0]);
/** @type {(ring: Vec[]) => [Vec, Vec][]} */
const edges = (ring) => ring.map((p, i) => [p, ring[(i + 1) % ring.length]]);

/** By the even-odd rule. @type {(ring: Vec[], point: Vec) => boolean} */
const contains = (ring, point) => edges(ring).filter(([p, q]) =>
  p[1] > point[1] !== q[1] > point[1] && side(p, q, point) > 0 === q[1] > p[1]).length % 2 === 1;

/** @type {(first: [Vec, Vec], second: [Vec, Vec]) => boolean} */
const edgesMeet = ([p, q], [r, s]) =>
  side(p, q, r) * side(p, q, s) <= 0 && side(r, s, p) * side(r, s, q) <= 0 &&
  [0, 1].every((i) => min(p[i], q[i]) <= max(r[i], s[i]) && min(r[i], s[i]) <= max(p[i], q[i]));

/** @param {Matrix} disc @param {Vec[]} points */
function discMeetsRing(disc, points) {
  const ring = points.map(([x, y]) => unturn(disc, x - disc[4], y - disc[5]));
  return contains(ring, [0, 0]) || edges(ring).some(([[x, y], q]) => {
    const dx = q[0] - x, dy = q[1] - y;
    const along = min(max(-(x * dx + y * dy) / (dx * dx + dy * dy || 1), 0), 1);
    return (x + along * dx) ** 2 + (y + along * dy) ** 2 <= TOUCHING;
  });
}

/**
 * Where `first` is the unit disc, Newton's method finds the point of `second` nearest to its centre.
 * @param {Matrix} first @param {Matrix} second
 */
function discsMeet(first, second) {
  const [x, y] = unturn(first, second[4] - first[4], second[5] - first[5]);
  const [a, c] = unturn(first, second[0], second[2]), [b, d] = unturn(first, second[1], second[3]);
  const major = (hypot(a + d, b - c) + hypot(a - d, b + c)) / 2;
  const turn = Math.atan2(2 * (a * c + b * d), a * a + b * b - c * c - d * d) / 2;
  const u = x * Math.cos(turn) + y * Math.sin(turn), v = y * Math.cos(turn) - x * Math.sin(turn);
  const long = major ** 2, short = ((a * d - b * c) / major) ** 2;
  let t = 0;
  for (let step = 0; step < 64; step++) {
    const p = long * (u / (long + t)) ** 2, q = short * (v / (short + t)) ** 2, excess = Math.sqrt(p + q) - 1;
    if (excess < 1e-13) break;
    t += (excess * (p + q)) / (p / (long + t) + q / (short + t));
  }
  return ((u * t) / (long + t)) ** 2 + ((v * t) / (short + t)) ** 2 <= TOUCHING;
}

/** @type {(marker: Marker) => Vec[]} */
function cornersOf(marker) {
  if (marker.type === "polygon") return marker.vertices;
  const { x, y } = marker;
  if (marker.type !== "rectangle") return [[x, y]];
  return [[x, y], [x + marker.w, y], [x + marker.w, y + marker.h], [x, y + marker.h]];
}

/** A marker in the world. `x, y` is the middle of its bounds, and `points` is its outline. */
export class Shape {
  /** An ellipse is the unit disc under this matrix. @type {Matrix | undefined} */
  #disc;

  /** @param {Marker} marker @param {Matrix} matrix */
  constructor(marker, matrix) {
    this.name = marker.name;
    this.type = marker.type;
    this.values = marker.values ?? {};
    /** @type {Vec[]} */
    this.points = cornersOf(marker).map((corner) => apply(matrix, corner));
    if (marker.type === "circle") {
      const [x, y] = this.points[0], [a, b, c, d] = matrix.map((number) => number * marker.radius);
      const width = hypot(a, b), height = hypot(c, d), rise = a * c + b * d < 0 ? -height : height;
      // This diagonal gives the bounds, and is all that a scale of 0 leaves.
      this.points = [[x - width, y - rise], [x + width, y + rise]];
      if (abs(a * d - b * c) > FLAT * (width ** 2 + height ** 2)) this.#disc = [a, b, c, d, x, y];
    }
    const xs = this.points.map(([x]) => x), ys = this.points.map(([, y]) => y), disc = this.#disc;
    this.left = min(...xs);
    this.top = min(...ys);
    this.right = max(...xs);
    this.bottom = max(...ys);
    this.x = (this.left + this.right) / 2;
    this.y = (this.top + this.bottom) / 2;
    if (disc) this.points = UNIT_CIRCLE.map((point) => apply(disc, point));
  }

  /** Shapes are filled, and touching counts. @param {Shape} other */
  overlaps(other) {
    const gap = max(this.left - other.right, other.left - this.right, this.top - other.bottom, other.top - this.bottom);
    if (gap > 1e-6) return false;
    if (this.#disc && other.#disc) return discsMeet(this.#disc, other.#disc);
    if (this.#disc) return discMeetsRing(this.#disc, other.points);
    if (other.#disc) return discMeetsRing(other.#disc, this.points);
    const theirs = edges(other.points);
    return contains(this.points, other.points[0]) || contains(other.points, this.points[0]) ||
      edges(this.points).some((first) => theirs.some((second) => edgesMeet(first, second)));
  }
}

/** @type {Vec[]} */
const UNIT_CIRCLE = Array.from({ length: 32 }, (_, n) => [Math.cos((n * Math.PI) / 16), Math.sin((n * Math.PI) / 16)]);

/** A damaged marker fails the load, and not the game. @param {Marker[]} markers */
function checked(markers = []) {
  const isSound = markers.every((marker) => Number.isFinite(new Shape(marker, [1, 1, 1, 2, 0, 0]).x));
  if (!isSound) throw new Error("a marker lacks one of its numbers");
  return markers;
}

// What the actors of every engine share

class Body {
  /** Every frame since the last update began. @protected @type {Moment[]} */
  shown = [];

  /** From a frame's pixels to the world. @protected @param {Moment} _moment @returns {Matrix} */
  matrix(_moment) {
    return [1, 0, 0, 1, 0, 0];
  }

  /** @protected */
  now() {
    return this.shown[this.shown.length - 1];
  }

  /** @protected @param {Pose} pose @param {Moment} [before] The frame whose swings go on. */
  enter(pose, before) {
    const struck = new Map(pose.sprite.markers.map(({ name }) => [name, before?.struck.get(name) ?? new Set()]));
    this.shown.push({ ...pose, struck });
  }

  /** @param {Moment} moment @param {string} [name] */
  #shapes(moment, name) {
    const matrix = this.matrix(moment);
    return moment.sprite.markers.filter((m) => m.name === (name ?? m.name)).map((m) => new Shape(m, matrix));
  }

  /** The current frame's markers in the world: all, or those of one name. @param {string} [name] */
  markers(name) {
    return this.#shapes(this.now(), name);
  }

  /** @param {string} name @returns {Shape | undefined} */
  marker(name) {
    return this.markers(name)[0];
  }

  /** @param {string} name @param {Body} other @param {string} otherName */
  overlaps(name, other, otherName) {
    const theirs = other.markers(otherName);
    return this.markers(name).some((shape) => theirs.some((target) => shape.overlaps(target)));
  }

  /**
   * The marker that hits `other`, once for each swing: a run of frames that have a marker `name`.
   * Frames that the last update passed over count too.
   * @param {string} name @param {Body} other @param {string} otherName @returns {Shape | undefined}
   */
  hit(name, other, otherName) {
    this.now();
    for (const moment of this.shown) {
      const struck = moment.struck.get(name);
      if (!struck || struck.has(other) || other === this) continue;
      const theirs = other.markers(otherName);
      const shape = this.#shapes(moment, name).find((ours) => theirs.some((target) => ours.overlaps(target)));
      if (shape) struck.add(other);
      if (shape) return shape;
    }
  }

  /** Adds the markers to the pen's path. @protected @param {Record<"moveTo" | "lineTo" | "closePath", Function>} pen */
  trace(pen) {
    for (const { points, x, y } of this.markers()) {
      const outline = points.length > 1 ? points : [[x - 2, y], [x, y - 2], [x + 2, y], [x, y + 2]];
      outline.forEach((point, i) => pen[i ? "lineTo" : "moveTo"](...point));
      pen.closePath();
    }
  }
}

/** A body with a clock of its own. A negative `speed` plays backwards. */
class Player extends Body {
  speed = 1;
  animation = "";
  /** The position in the animation, from 0. */
  frame = 0;
  finished = false;
  /** @type {Clip} */
  #clip = { steps: [] };
  #index = 0;
  #elapsed = 0;
  #isNew = false; // No update has followed `play` yet.

  /** @param {{ clips: Map<string, Clip> }} sheet */
  constructor(sheet) {
    super();
    this.sheet = sheet;
  }

  get sprite() {
    return this.now().sprite;
  }

  /** Starts an animation, or shows the sprite with that path. One that is under way goes on. @param {string} name */
  play(name, restart = false) {
    if (name === this.animation && this.shown.length && !(restart || this.finished)) return;
    const clip = this.sheet.clips.get(name);
    if (!clip?.steps.length) throw new Error(`the sheet has no animation or sprite "${name}"`);
    if (this.#isNew) this.shown.pop();
    [this.animation, this.finished, this.#isNew] = [name, false, true];
    this.#step(clip, this.speed < 0 ? clip.steps.length - 1 : 0);
    this.#elapsed = this.speed < 0 ? clip.steps[this.#index].seconds : 0;
  }

  /** Lets time pass. Returns the values of each frame that began, even if it is already over. @param {number} seconds */
  update(seconds) {
    const clip = this.sheet.clips.get(this.animation);
    if (clip?.steps.length && clip !== this.#clip) this.#step(clip, min(this.#index, clip.steps.length - 1), this.now());
    this.shown = [this.now()];
    if (seconds * this.speed) this.#advance(seconds * this.speed);
    const begun = this.shown.slice(this.#isNew ? 0 : 1);
    if (begun.length) this.shown = begun;
    this.#isNew = false;
    return begun.flatMap(({ values }) => (values && Object.keys(values).length ? [values] : []));
  }

  /** @param {number} seconds */
  #advance(seconds) {
    const way = Math.sign(seconds), { steps, repeats } = this.#clip;
    const length = steps.reduce((sum, step) => sum + step.seconds, 0);
    // After a long pause, one pass is enough to catch up on.
    this.#elapsed += abs(seconds) < 2 * length ? seconds : way * length + (seconds % length);
    this.finished = false;
    while ((way > 0 ? steps[this.#index].seconds - this.#elapsed : this.#elapsed) <= EARLY) {
      const left = steps[this.#index], index = this.#index + way;
      if (!repeats && !steps[index]) {
        [this.#elapsed, this.finished] = [way > 0 ? left.seconds : 0, true];
        return;
      }
      this.#step(this.#clip, (index + steps.length) % steps.length, this.now());
      this.#elapsed += way > 0 ? -left.seconds : steps[this.#index].seconds;
    }
  }

  /** @param {Clip} clip @param {number} index @param {Moment} [before] */
  #step(clip, index, before) {
    const { sprite, position, values } = clip.steps[index];
    [this.#clip, this.#index, this.frame] = [clip, index, position];
    this.enter({ sprite, values, flipX: clip.flipX, flipY: clip.flipY }, before);
  }
}

/** Each sprite is also a clip of one frame. @param {Map<string, Sprite>} sprites @returns {Map<string, Clip>} */
const stills = (sprites) =>
  new Map([...sprites].map(([path, sprite]) => [path, { steps: [{ sprite, position: 0, seconds: 1 }] }]));

/** @template T @param {Map<string, T>} map @param {string} name */
function required(map, name) {
  const found = map.get(name);
  if (!found) throw new Error(`the export refers to "${name}", which it lacks`);
  return found;
}

// Loading and live reload

/** @param {string} url @param {RequestCache} [cache] @returns {Read} */
const readerOf = (url, cache) => async (name) => {
  const main = new URL(url, globalThis.document?.baseURI);
  const response = await fetch(name ? new URL(name.split("/").map(encodeURIComponent).join("/"), main) : main, { cache });
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
};

/** @param {Read} read The name "" stands for the main file. @returns {Promise<any>} */
const readJson = async (read, name = "") => JSON.parse(new TextDecoder().decode(await read(name)));

/** @param {Read} read @param {string} name @param {number} width @param {number} height */
async function readImage(read, name, width, height) {
  const image = await createImageBitmap(new Blob([(await read(name)).slice()]));
  if (image.width !== width || image.height !== height) throw new Error(`${name} is not of the stated size`);
  return image;
}

/**
 * Calls `load` whenever the files that it read have changed and then stayed the same for a moment. Servers give
 * times in whole seconds, so the files are compared by content. Returns a function that ends the watch.
 * @param {string} url @param {(read: Read) => Promise<void>} load Must change nothing if it fails.
 * @param {(error: unknown) => void} onError
 */
function watchFiles(url, load, onError) {
  const read = readerOf(url, "no-store");
  /** @type {Map<string, Uint8Array | undefined>} */
  const seen = new Map();
  let isWatching = true, isStale = true, complaint = "";

  /** @param {string} name */
  async function hasChanged(name) {
    const old = seen.get(name);
    const bytes = await read(name).catch(() => undefined);
    seen.set(name, bytes);
    if (!old || !bytes || old.length !== bytes.length) return old !== bytes;
    for (let i = 0; i < bytes.length; i++) if (old[i] !== bytes[i]) return true;
    return false;
  }

  /** @param {number} ms */
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  async function poll() {
    while (isWatching && (await Promise.all([...seen.keys()].map(hasChanged))).includes(true)) {
      isStale = true;
      await pause(SETTLE_MS);
    }
    if (isStale && isWatching) {
      const unused = new Set(seen.keys());
      await load(async (name) => {
        unused.delete(name);
        if (!seen.has(name)) await hasChanged(name);
        const bytes = seen.get(name);
        if (!bytes) throw new Error(`cannot load ${name || url}`);
        return bytes;
      });
      for (const name of unused) seen.delete(name);
      [isStale, complaint] = [false, ""];
    }
  }

  (async () => {
    while (isWatching) {
      await poll().catch((error) => {
        if (String(error) !== complaint) onError(error);
        complaint = String(error);
      });
      await pause(POLL_MS);
    }
  })();
  return () => { isWatching = false; };
}

// Spritewright JSON, on a canvas

/** A sheet in Spritewright JSON. */
export class Sheet {
  /** @type {Map<string, Clip>} */
  clips = new Map();
  #url = "";

  /** @param {any} data The parsed file. @param {CanvasImageSource[]} pages Only drawing needs them. */
  constructor(data, pages = []) {
    if (data.format !== "spritewright-sheet" || data.version !== 1) throw new Error("not Spritewright JSON of version 1");
    /** @type {Record<string, any[]>} */
    const { sprites: entries, animations, global_markers: globals } = data;
    const { x = 0, y = 0 } = globals.find(({ name, type }) => name === "pivot" && type === "point") ?? {};
    /** @type {Map<string, Sprite>} */
    const sprites = new Map(entries.map(({ path, pivot, markers, region, layers = [] }) => {
      const art = [{ region }, ...layers].flatMap(({ region }) => (region ? [{ ...region, image: pages[region.page] }] : []));
      return [path, { path, pivot: pivot ?? [x, y], markers: checked(markers), art }];
    }));
    this.clips = stills(sprites);
    const byName = new Map([...animations].reverse().map((animation) => [animation.name, animation]));
    for (let [name, source] of byName) {
      let flips = source.flip;
      for (let n = 0; source.alias_of !== null && n < byName.size; n++) {
        source = required(byName, source.alias_of);
        flips += source.flip;
      }
      const steps = /** @type {any[]} */ (source.frames).map(({ sprite, duration_ms, values }, position) =>
        ({ sprite: required(sprites, sprite), position, seconds: (duration_ms ?? 1000 / source.fps) / 1000, values }));
      if (source.loop.endsWith("pingpong")) steps.push(...steps.slice(source.loop === "pingpong" ? 1 : 0, -1).reverse());
      const [flipX, flipY] = ["h", "v"].map((axis) => flips.split(axis).length % 2 === 0);
      this.clips.set(name, { steps, repeats: !source.loop.startsWith("once"), flipX, flipY });
    }
  }

  /** Loads an export with its images. @param {string} url */
  static async load(url) {
    const sheet = await Sheet.#read(readerOf(url));
    sheet.#url = url;
    return sheet;
  }

  /** @param {Read} read */
  static async #read(read) {
    const data = await readJson(read);
    const pages = /** @type {any[]} */ (data.pages).map(({ image, size }) => readImage(read, image, size[0], size[1]));
    return new Sheet(data, await Promise.all(pages));
  }

  /** From now on, actors follow changes to the files. A broken export leaves the last good one in use. */
  watch(onError = console.warn) {
    return watchFiles(this.#url, async (read) => { this.clips = (await Sheet.#read(read)).clips; }, onError);
  }
}

/** An animated sprite of a `Sheet`, whose pivot is at `x, y`. */
export class Actor extends Player {
  scaleX = 1;
  scaleY = 1;
  angle = 0;
  flipX = false;
  flipY = false;

  /** @param {Sheet} sheet @param {string} animation */
  constructor(sheet, animation, x = 0, y = 0) {
    super(sheet);
    this.x = x;
    this.y = y;
    this.play(animation);
  }

  /** @protected @param {Moment} moment */
  matrix({ sprite, flipX, flipY }) {
    const turn = (this.angle * Math.PI) / 180;
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)].map((number) => (this.angle % 90 ? number : Math.round(number)));
    const scaleX = !flipX === !this.flipX ? this.scaleX : -this.scaleX;
    const scaleY = !flipY === !this.flipY ? this.scaleY : -this.scaleY;
    return about([cos, -sin, sin, cos, this.x, this.y], sprite.pivot, scaleX, scaleY);
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    const [a, b, c, d, tx, ty] = this.matrix(this.now());
    for (const { image, x, y, w, h, rotation, left, top } of this.sprite.art) {
      context.save();
      context.transform(a, c, b, d, tx, ty);
      context.translate(left + (rotation ? h : w) / 2, top + (rotation ? w : h) / 2);
      context.rotate((-rotation * Math.PI) / 180);
      context.drawImage(image, x, y, w, h, -w / 2, -h / 2, w, h);
      context.restore();
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  drawMarkers(context, colour = "magenta") {
    context.save();
    context.strokeStyle = colour;
    context.beginPath();
    this.trace(context);
    context.stroke();
    context.restore();
  }
}

// PixiJS 8

/** A spritesheet that PixiJS has loaded, with its linked pages. */
export class PixiSheet {
  /** @type {Map<string, Clip>} */
  clips = new Map();
  /** @type {Map<string, Sprite>} */
  #sprites = new Map();

  /** @param {any} PIXI The library, or an object of its `Container`, `Sprite`, `Spritesheet` and `Texture`. @param {any} spritesheet */
  constructor(PIXI, spritesheet) {
    this.PIXI = PIXI;
    this.#use([spritesheet, ...spritesheet.linkedSheets]);
  }

  /** The texture of a sprite, on whichever page. @param {string} path */
  texture(path) {
    return required(this.#sprites, path).art;
  }

  /** @param {any[]} pages */
  #use(pages) {
    /** @type {Map<string, Sprite>} */
    const sprites = new Map();
    for (const { data, textures } of pages) {
      for (const [path, { anchor, sourceSize, markers }] of Object.entries(data.frames)) {
        /** @type {Vec} */
        const pivot = anchor ? [anchor.x * sourceSize.w, anchor.y * sourceSize.h] : [0, 0];
        sprites.set(path, { path, pivot, markers: checked(markers), art: textures[path] });
      }
    }
    const clips = stills(sprites);
    for (const [name, paths] of Object.entries(pages[0].data.animations ?? {})) {
      const { fps = 10, loop = true, flipX, flipY, durations, values } = pages[0].data.playback?.[name] ?? {};
      const steps = /** @type {string[]} */ (paths).map((path, i) =>
        ({ sprite: required(sprites, path), position: i, seconds: (durations?.[i] ?? 1000 / fps) / 1000, values: values?.[i] }));
      clips.set(name, { steps, repeats: loop, flipX, flipY });
    }
    [this.#sprites, this.clips] = [sprites, clips];
  }

  /** From now on, actors follow changes to the files. A broken export leaves the last good one in use. @param {string} url */
  watch(url, onError = console.warn) {
    return watchFiles(url, async (read) => {
      const main = await readJson(read);
      const linked = /** @type {string[]} */ (main.meta.related_multi_packs ?? []).map((name) => readJson(read, name));
      const pages = [];
      for (const data of [main, ...(await Promise.all(linked))]) {
        const texture = this.PIXI.Texture.from(await readImage(read, data.meta.image, data.meta.size.w, data.meta.size.h), true);
        texture.source.scaleMode = [...this.#sprites.values()][0].art.source.scaleMode;
        const page = new this.PIXI.Spritesheet(texture, data);
        await page.parse();
        pages.push(page);
      }
      this.#use(pages);
    }, onError);
  }
}

/** An animated sprite of a `PixiSheet`. Add `view` to the stage, and move, scale and turn that. */
export class PixiActor extends Player {
  #picture;

  /** @param {PixiSheet} sheet @param {string} animation */
  constructor(sheet, animation, x = 0, y = 0) {
    super(sheet);
    this.#picture = new sheet.PIXI.Sprite();
    this.view = new sheet.PIXI.Container({ x, y, children: [this.#picture] });
    this.play(animation);
  }

  /** @protected @param {Pose} pose @param {Moment} [before] */
  enter(pose, before) {
    super.enter(pose, before);
    this.#picture.texture = pose.sprite.art;
    this.#picture.anchor = pose.sprite.art.defaultAnchor ?? 0;
    this.#picture.scale.set(pose.flipX ? -1 : 1, pose.flipY ? -1 : 1);
  }

  /** Markers are in the page's pixels, which PixiJS divides by the sheet's scale. @protected @param {Moment} moment */
  matrix({ sprite, flipX, flipY }) {
    const pixel = 1 / sprite.art.source.resolution;
    const global = this.view.getGlobalTransform(this.view.localTransform.clone(), false);
    return about(fromEngine(global), sprite.pivot, flipX ? -pixel : pixel, flipY ? -pixel : pixel);
  }

  /** @param {any} graphics A `Graphics` on the stage itself, since markers are in global coordinates. */
  drawMarkers(graphics, colour = 0xff00ff) {
    this.trace(graphics);
    graphics.stroke({ color: colour, width: 1 });
  }
}

// Phaser 3 and 4

/** The key in the JSON cache of the animation file that goes with an atlas. @param {any} scene @param {string} atlas */
const animationFile = ({ cache }, atlas) => /** @type {string[]} */ (cache.json.getKeys()).find((key) =>
  cache.json.get(key)?.anims?.some?.((/** @type {any} */ animation) => animation.frames?.[0]?.key === atlas));

/**
 * The markers of a Phaser sprite, which goes on playing Phaser's own animations. Flipped animations now flip it,
 * and it emits "framevalues" when a frame with values begins.
 * @template {object} GameObject
 */
export class PhaserActor extends Body {
  /** @type {any} */
  #sprite;
  /** The exported animation, with the flips and values that Phaser does not keep. @type {any} */
  #exported = {};
  /** A frame that was shown before this update, and so has had its chance to hit. @type {Moment | undefined} */
  #spent;
  #isNew = false; // The animation began after the last update.

  /** @param {GameObject} sprite */
  constructor(sprite) {
    super();
    this.sprite = this.#sprite = sprite;
    const { events } = this.#sprite.scene.sys;
    const forget = () => {
      this.shown = this.shown.slice(-1);
      [this.#spent, this.#isNew] = [this.#isNew ? undefined : this.shown[0], false];
    };
    events.on("preupdate", forget);
    this.#sprite.on("destroy", () => events.off("preupdate", forget));
    this.#sprite.on("animationstart", () => this.#start());
    this.#sprite.on("animationrestart", () => { this.shown = []; });
    this.#sprite.on("animationupdate", () => this.#begin(this.shown[this.shown.length - 1]));
    if (this.#sprite.anims?.isPlaying) this.#start();
  }

  #start() {
    const sprite = this.#sprite, before = this.#exported;
    /** @type {any[]} */
    const animations = sprite.scene.cache.json.get(animationFile(sprite.scene, sprite.texture.key))?.anims ?? [];
    this.#exported = animations.find(({ key }) => key === sprite.anims.currentAnim.key) ?? {};
    if (!this.#exported.flipX !== !before.flipX) sprite.toggleFlipX();
    if (!this.#exported.flipY !== !before.flipY) sprite.toggleFlipY();
    if (this.#isNew) this.shown.pop();
    this.#isNew = true;
    this.#begin();
  }

  /** @param {Moment} [before] */
  #begin(before) {
    this.#show(before);
    const values = this.#exported.frames?.[this.#sprite.anims.currentFrame.index - 1]?.values;
    if (values) this.#sprite.emit("framevalues", values);
  }

  /** @param {Moment} [before] */
  #show(before) {
    const { name, customData: art } = this.#sprite.frame;
    if (this.shown[0] === this.#spent) this.shown.shift();
    this.enter({ sprite: { path: name, pivot: [0, 0], markers: art.markers ?? [], art } }, before);
    this.now();
  }

  /** The game may set the frame, the origin and the flips at any time. @protected */
  now() {
    const { frame, flipX, flipY, displayOriginX: x, displayOriginY: y } = this.#sprite;
    if (super.now()?.sprite.art !== frame.customData) this.#show(super.now());
    // Phaser mirrors a frame without a pivot in place, and not about the origin.
    const [right, bottom] = frame.customPivot ? [x, y] : [frame.realWidth - x, frame.realHeight - y];
    super.now().sprite.pivot = [flipX ? right : x, flipY ? bottom : y];
    return Object.assign(super.now(), { flipX, flipY });
  }

  /** @protected @param {Moment} moment */
  matrix({ sprite, flipX, flipY }) {
    return about(fromEngine(this.#sprite.getWorldTransformMatrix()), sprite.pivot, flipX ? -1 : 1, flipY ? -1 : 1);
  }

  /** @param {any} graphics */
  drawMarkers(graphics, colour = 0xff00ff) {
    this.trace(graphics.lineStyle(1, colour).beginPath());
    graphics.strokePath();
  }
}

/**
 * From now on, the atlas `key` and its animations follow changes to the files, in every scene. A broken export
 * leaves the last good one in use. Returns a function that ends the watch.
 * @param {any} scene @param {string} key @param {string} url The atlas's JSON file.
 */
export function watchPhaser(scene, key, url, onError = console.warn) {
  const file = animationFile(scene, key), stem = decodeURIComponent(url.replace(/[?#].*/, "")).replace(/^.*\/|\.\w+$/g, "");
  const stop = watchFiles(url, async (read) => {
    const atlas = await readJson(read), exported = file === undefined ? { anims: [] } : await readJson(read, `${stem}.anims.json`);
    /** @type {any[]} */
    const pages = atlas.textures ?? [
      { ...atlas.meta, frames: Object.entries(atlas.frames).map(([filename, frame]) => ({ filename, ...frame })) }];
    const markers = new Map(pages.flatMap(({ frames }) => frames).map((frame) => [frame.filename, checked(frame.markers)]));
    for (const { frames } of exported.anims) for (const { frame } of frames) required(markers, frame);
    const images = await Promise.all(pages.map(async ({ image, size }) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: size.w, height: size.h });
      canvas.getContext("2d")?.drawImage(await readImage(read, image, size.w, size.h), 0, 0);
      return canvas;
    }));
    const users = gameObjects(scene.game.scene.scenes.flatMap((/** @type {any} */ { sys }) => sys.displayList?.list ?? []))
      .filter((object) => object.texture?.key === key);
    replaceAtlas(scene.textures, key, images, pages, users);
    if (file !== undefined) replaceAnimations(scene, file, exported, users);
  }, onError);
  scene.game.events.once("destroy", stop);
  return stop;
}

/** With the children of containers and layers. @type {(list: any[]) => any[]} */
const gameObjects = (list) => list.flatMap((object) => [object, ...gameObjects(object.list ?? [])]);

/**
 * The texture and its frames keep their identity, since animations, particles and pools hold on to them.
 * @param {any} textures @param {string} key @param {HTMLCanvasElement[]} images @param {any[]} pages @param {any[]} users
 */
function replaceAtlas(textures, key, images, pages, users) {
  const texture = textures.get(key), fresh = textures.addAtlasJSONArray(`${key} ${Math.random()}`, images, pages);
  const ownOrigins = users.map(({ frame, originX, originY }) =>
    frame.customPivot && (originX !== frame.pivotX || originY !== frame.pivotY));
  for (const source of fresh.source) Object.assign(source, { texture }).setFilter(texture.source[0].scaleMode);
  [texture.source, fresh.source] = [fresh.source, texture.source];
  for (const name of Object.keys({ ...texture.frames, ...fresh.frames })) {
    const frame = (texture.frames[name] ??= fresh.frames[name]);
    if (fresh.frames[name]) Object.assign(frame, fresh.frames[name], { texture });
    else Object.assign(frame, { source: texture.source[0], sourceIndex: 0, customData: {} }).setSize(0, 0);
  }
  fresh.frames = {};
  textures.remove(fresh);
  users.forEach((object, i) => object.setFrame?.(object.frame.name, true, !ownOrigins[i]));
}

/** Only those that changed. Their sprites play on. @param {any} scene @param {string} file @param {any} exported @param {any[]} users */
function replaceAnimations({ anims, cache }, file, exported, users) {
  const unchanged = new Set(cache.json.get(file).anims.map((/** @type {any} */ animation) => JSON.stringify(animation)));
  cache.json.add(file, exported);
  for (const animation of exported.anims) {
    if (unchanged.has(JSON.stringify(animation))) continue;
    const { key, frames } = animation;
    const playing = users.filter((object) => object.anims?.isPlaying && object.anims.currentAnim === anims.get(key));
    const positions = playing.map((sprite) => min(sprite.anims.currentFrame.index, frames.length) - 1);
    anims.remove(key);
    anims.create(animation);
    if (frames.length) playing.forEach((sprite, i) => sprite.play({ key, startFrame: positions[i] }));
  }
}
