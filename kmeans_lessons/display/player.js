// Draws the frames that player.py sends. Nothing here assigns a point or moves a centre to a mean:
// a drag goes to Python, and a new film comes back. Points are on a canvas. The rest is SVG and
// HTML, so that the theme colours it and the keyboard reaches it.

const GLIDE = 600; // milliseconds for a centre's move
const BEAT = 950; // milliseconds for a half-step in play
const MOST_SPOKES = 600; // with more points than this, spokes are only clutter
const MOST_SHAPES = 3000; // with more points than this, each is a few pixels in a buffer
const CROSS = "M-5-10 0-5 5-10 10-5 5 0 10 5 5 10 0 5-5 10-10 5-5 0-10-5Z";
const ICONS = {
  first: "M5 5h3v14H5zM19 5v14L9 12z",
  back: "M16 5v14L6 12z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  next: "M8 5v14l10-7z",
  enlarge: "M4 4h6v2H6v4H4zM20 4v6h-2V6h-4V4zM4 20v-6h2v4h4v2zM20 20h-6v-2h4v-4h2z",
};
const icon = (name) => `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
const button = (action, label, face = icon(action)) =>
  `<button type="button" data-action="${action}" title="${label}">${face}</button>`;
const PAGE = `
<div class="km-plot" tabindex="0" role="group" aria-label="Points and centres">
  <svg class="km-under" aria-hidden="true"><g class="km-axes"></g><g class="km-cells"></g></svg>
  <canvas></canvas><svg class="km-trails" aria-hidden="true"></svg>
  <span class="km-x"></span><span class="km-y"></span>
  <small class="km-busy">Waiting for Python… If it has restarted, run this cell again.</small>
</div>
<div class="km-side">
  <div class="km-words" aria-live="polite">
    <div class="km-title"></div><div class="km-caption"></div>
  </div>
  <div class="km-problems" role="alert"></div>
  <div class="km-cost"><span class="km-cost-name"></span> <b class="km-cost-now"></b></div>
  <svg class="km-curve" aria-hidden="true"></svg><div class="km-scores"></div>
  <div class="km-legend"><span><b>●</b> assign ○ update</span><span class="km-end"></span></div>
</div>
<div class="km-bar">
  <span class="km-transport">
    ${button("play", "Play or pause (Space)", "")}${button("first", "To the start (Home)")}
    ${button("back", "Half a step back (←)")}
    ${button("next", "Half a step on (→)", `Step${icon("next")}`)}
    <input type="range" min="0" aria-label="Half-step">
  </span>
  ${button("reveal", "Switch between the two answers", "")}
  ${button("add", "Add a centre (A)", "Add")}${button("clear", "Remove every centre", "Clear")}
  ${button("reset", "Undo all your changes", "Reset")}${button("enlarge", "Full screen (F)")}
</div>
<div class="km-hint"></div>`;
const KEYS = {
  " ": "play", ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last",
  a: "add", f: "enlarge",
};
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HINTS = {
  run: "Drag a centre, click to add one, double-click to remove it. " +
    "Keys: ← → step, Space plays, Tab to a centre and the arrows move it.",
  movable: "Drag a point in a dashed ring, or a centre. Keys: Tab to it, and the arrows move it.",
  game: "Drag a centre. Keys: Tab to it, and the arrows move it (farther with Shift).",
  replay: "A recording. Run this cell in Jupyter to move things yourself.",
};

// ---- Geometry

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const between = (a, b, t) => [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];
const line = (places) => `M${places.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

// Fit the data into a box of pixels, with one scale for both axes so that nearest looks nearest.
function fit([[x0, y0], [x1, y1]], width, height, em) {
  const digits = Math.max(3, ...[x0, x1, y0, y1].map((end) => `${+end.toPrecision(2)}`.length));
  const [label, margin] = [0.56 * digits * em, 2.6 * em]; // room for a tick's text, and a centre
  const [left, right, top, bottom] = [label + 2.2 * em, width - 1, 1, height - 2.9 * em];
  const room = Math.min((right - left - margin) / (x1 - x0), (bottom - top - margin) / (y1 - y0));
  const scale = Number.isFinite(room) ? room : em;
  const [midX, midY] = [(x0 + x1) / 2, (y0 + y1) / 2];
  const [atX, atY] = [(left + right) / 2, (top + bottom) / 2];
  return {
    width, height, em, label, left, right, top, bottom, scale,
    box: [[left, top], [right, top], [right, bottom], [left, bottom]],
    toPixel: ([x, y]) => [atX + (x - midX) * scale, atY - (y - midY) * scale],
    toData: ([x, y]) => [midX + (x - atX) / scale, midY - (y - atY) / scale],
    inside: ([x, y]) => [clamp(x, left, right), clamp(y, top, bottom)],
  };
}

// A centre's Voronoi cell: the box, cut along the halfway line to each other centre.
function cell(center, centers, box) {
  return centers.reduce((corners, other) => {
    const [midX, midY] = between(center, other, 0.5);
    const [dx, dy] = [other[0] - center[0], other[1] - center[1]];
    const beyond = ([x, y]) => (x - midX) * dx + (y - midY) * dy;
    return corners.flatMap((a, i) => {
      const b = corners[(i + 1) % corners.length];
      const [from, to] = [beyond(a), beyond(b)];
      const crossing = from > 0 !== to > 0 ? [between(a, b, from / (from - to))] : [];
      return from > 0 ? crossing : [a, ...crossing];
    });
  }, box);
}

// Round numbers from low to high, at least `least` apart, each with its text.
function ticks(low, high, least) {
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= least);
  const values = Array.from({ length: 60 }, (_, i) => (Math.ceil(low / step) + i) * step);
  return values.filter((value) => value <= high).map((value) => [value, +value.toPrecision(12)]);
}

// ---- Drawing

function axes(view) {
  const { left, right, top, bottom, em, label, scale } = view;
  const [[x0, y1], [x1, y0]] = [view.toData([left, top]), view.toData([right - em, bottom])];
  const across = ticks(x0, x1, (label + 1.8 * em) / scale).map(([value, text]) => {
    const [x] = view.toPixel([value, y0]);
    return `<path d="M${x} ${bottom}v5"/>
      <text x="${x}" y="${bottom + 1.2 * em}" text-anchor="middle">${text}</text>`;
  });
  const up = ticks(y0, y1 - em / scale, (3.5 * em) / scale).map(([value, text]) => {
    const [, y] = view.toPixel([x0, value]);
    return `<path d="M${left} ${y}h-5"/>
      <text x="${left - 8}" y="${y + 0.3 * em}" text-anchor="end">${text}</text>`;
  });
  return [`<path d="${line(view.box)}Z"/>`, ...across, ...up].join("");
}

// Few points: each is its cluster's shape, and a marked one is larger, with an outline.
function paintShapes(context, spots, { labels, marked }, scene, view, ink) {
  const radius = (clamp(21 / spots.length ** 0.28, 2, 7.5) * view.em) / 16;
  const paint = (row, size) => {
    const [[x, y], label] = [spots[row], labels[row]];
    context.fillStyle = label < 0 ? scene.grey : scene.colors[label % scene.colors.length];
    context.beginPath();
    for (const [dx, dy] of scene.shapes[Math.max(label, 0) % scene.shapes.length]) {
      context.lineTo(x + dx * size, y - dy * size);
    }
    context.closePath();
    context.fill();
  };
  context.globalAlpha = 0.75;
  spots.forEach((_, row) => paint(row, radius));
  Object.assign(context, { globalAlpha: 1, strokeStyle: ink, lineWidth: view.em / 11 });
  for (const row of marked) {
    paint(row, radius * 1.35);
    context.stroke();
  }
}

// Many points: each is a square written straight into the image, and a marked one is in ink.
function paintPixels(context, spots, { labels, marked }, scene, view, ink) {
  const { width, height } = context.canvas;
  const image = context.createImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const [ratio, size] = [width / view.width, Math.round((2 * width) / view.width)];
  const [inked, grey, ...colors] = [ink, scene.grey, ...scene.colors].map((color) => {
    context.fillStyle = color; // reads back as #rrggbb; a pixel's bytes go the other way round
    return parseInt(`ff${context.fillStyle.match(/\w\w/g).reverse().join("")}`, 16);
  });
  const paint = (spot, color) => {
    const corner = Math.floor(spot[1] * ratio) * width + Math.floor(spot[0] * ratio);
    for (let y = 0; y < size; y++) {
      for (let x = 0; x < size; x++) pixels[corner + y * width + x] = color;
    }
  };
  spots.forEach((spot, i) => paint(spot, labels[i] < 0 ? grey : colors[labels[i] % colors.length]));
  for (const row of marked) paint(spots[row], inked);
  context.putImageData(image, 0, 0);
}

// The cost of every half-step: solid up to `index`, and faint beyond it.
function curve(frames, index, width, height, em) {
  const costs = frames.slice(1).map((frame) => frame.cost);
  if (!costs.length) return "";
  const [low, high, floor] = [Math.min(0, ...costs), Math.max(...costs), height - 1];
  const gap = (width - em) / Math.max(costs.length - 1, 1);
  const spots = costs.map((cost, i) => [
    em / 2 + i * gap,
    floor - ((cost - low) / (high - low || 1)) * (floor - em / 2),
  ]);
  const dots = spots.map(([x, y], i) => {
    const rose = costs[i] > costs[i - 1] * 1.00001 ? "km-rose" : "";
    const radius = i + 1 === index ? em / 2.4 : Math.min(em / 4.5, gap / 3);
    return `<g class="km-${frames[i + 1].kind} ${rose} ${i < index ? "" : "km-later"}">
      <circle cx="${x}" cy="${y}" r="${radius}"/>
      <rect data-frame="${i + 1}" x="${x - gap / 2}" width="${gap}" height="${height}"/></g>`;
  });
  return `<path class="km-floor" d="M0 0V${floor}H${width}"/>
    <path class="km-later" d="${line(spots)}"/>
    ${index ? `<path d="${line(spots.slice(0, index))}"/>` : ""}${dots.join("")}`;
}

function scores(frames) {
  const most = Math.max(...frames.map((frame) => frame.cost)) || 1;
  const bars = frames.map(({ kind, cost, costText }, i) => `
    <div class="km-cost"><span>${i ? "The algorithm's" : "Your"} WCSS</span>
      <b>${costText}</b></div>
    <div class="km-score km-${kind}" style="width:${(100 * cost) / most}%"></div>`);
  return bars.join("");
}

// ---- The player

class Player {
  // `send` takes an edit to Python. A recording has none.
  constructor(parent, send) {
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = `km-player ${send ? "" : "km-recording"}`;
    this.root.innerHTML = PAGE;
    this.plot = this.find(".km-plot");
    Object.assign(this, { send, draft: {}, queued: null, waiting: false, held: null, timer: null });
    this.listen();
    this.setPlaying(false);
    this.observer = new ResizeObserver(() => this.layOut());
    this.observer.observe(this.plot);
  }

  find(selector) { return this.root.querySelector(selector); }
  get frame() { return this.frames[this.index]; }
  get centers() { return this.draft.centers ?? this.frame.centers; }
  get moved() { return this.draft.moved ?? this.film.moved; }

  load({ scene, film }) {
    let labels = new Int32Array(scene.points.length / 2).fill(-1);
    this.frames = film.frames.map((frame) => {
      if (frame.joins.some((rows) => rows.length)) labels = labels.slice();
      frame.joins.forEach((rows, j) => rows.forEach((row) => (labels[row] = j)));
      return { ...frame, labels };
    });
    Object.assign(this, { scene, film, index: film.opening, waiting: false });
    if (this.queued) this.flush();
    else if (!this.held) this.draft = {};
    const mode = scene.game ? "game" : scene.movable.length ? "movable" : "run";
    this.root.dataset.mode = mode;
    this.root.classList.toggle("km-waiting", this.waiting);
    this.find(".km-hint").textContent = HINTS[this.send ? mode : "replay"];
    this.find(".km-problems").textContent = film.problems.join("\n");
    this.find(".km-cost-name").textContent = film.costName;
    const { costText } = film.frames.at(-1);
    this.find(".km-end").textContent = costText && `ends at ${costText}`;
    this.find(".km-x").textContent = scene.names[0];
    this.find(".km-y").textContent = scene.names[1];
    this.find("input").max = this.frames.length - 1;
    this.setPlaying(false);
    this.layOut();
  }

  layOut() {
    const { clientWidth: width, clientHeight: height } = this.plot;
    const em = parseFloat(getComputedStyle(this.plot).fontSize);
    if (width > 8 * em) { // else it is hidden, and the observer will call again
      const { points, corners } = this.scene;
      this.view = fit(corners, width, height, em);
      this.spots = Array.from({ length: points.length / 2 }, (_, row) =>
        this.view.toPixel([points[2 * row], points[2 * row + 1]]));
      const canvas = this.find("canvas");
      [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
      this.find(".km-axes").innerHTML = axes(this.view);
      const clip = `polygon(${this.view.box.map(([x, y]) => `${x}px ${y}px`)}) view-box`;
      for (const layer of [".km-cells", ".km-trails"]) this.find(layer).style.clipPath = clip;
    }
    this.goTo(this.index);
  }

  goTo(index, glide = false) {
    const from = this.centers;
    this.index = clamp(index, 0, this.frames.length - 1);
    this.describe();
    cancelAnimationFrame(this.animation);
    if (!this.view) return;
    this.drawPoints();
    const [to, began] = [this.centers, performance.now()];
    const still = !glide || `${from}` === `${to}` || matchMedia("(prefers-reduced-motion)").matches;
    const move = () => {
      const t = still ? 1 : Math.min((performance.now() - began) / GLIDE, 1);
      this.drawCenters(t < 1 ? to.map((end, j) => between(from[j], end, t * t * (3 - 2 * t))) : to);
      if (t < 1) this.animation = requestAnimationFrame(move);
    };
    move();
  }

  describe() {
    const { frame, frames, index } = this;
    this.root.dataset.kind = frame.kind;
    this.find(".km-title").textContent = frame.title;
    this.find(".km-caption").textContent = frame.caption;
    this.find(".km-cost-now").textContent = frame.costText || "–";
    Object.assign(this.find("input"), { value: index, ariaValueText: frame.title });
    this.find("[data-action=reveal]").textContent = index ? "Back to mine" : "Reveal the answer";
    const chart = this.find(".km-curve");
    if (this.scene.game) this.find(".km-scores").innerHTML = scores(frames);
    else if (this.view) {
      chart.innerHTML = curve(frames, index, chart.clientWidth, chart.clientHeight, this.view.em);
    }
  }

  drawPoints() {
    const { scene, view, spots } = this;
    scene.movable.forEach((row, i) => (spots[row] = view.toPixel(this.moved[i])));
    const context = this.find("canvas").getContext("2d");
    context.reset();
    context.scale(context.canvas.width / view.width, context.canvas.height / view.height);
    const paint = spots.length > MOST_SHAPES ? paintPixels : paintShapes;
    paint(context, spots, this.frame, scene, view, getComputedStyle(this.root).color);
  }

  // Everything that moves with the centres: cells, spokes, trails and handles.
  drawCenters(places) {
    const { view, spots, frame } = this;
    const centers = places.map(view.toPixel);
    const isElsewhere = (earlier) => `${earlier.centers}` !== `${frame.centers}`;
    const past = this.frames.slice(0, this.index).filter(isElsewhere);
    const [under, over] = [[], []];
    centers.forEach((center, j) => {
      const color = `style="--color:${this.color(j)}"`;
      const corners = this.film.cells && frame.cost !== null ? cell(center, centers, view.box) : [];
      if (corners.length) under.push(`<path class="km-cell" ${color} d="${line(corners)}Z"/>`);
      if (spots.length <= MOST_SPOKES) {
        const mine = spots.filter((_, row) => frame.labels[row] === j);
        const spokes = mine.map((spot) => line([spot, center])).join("");
        under.push(`<path class="km-spokes" ${color} d="${spokes}"/>`);
      }
      const stops = this.draft.centers ? [] : past.map((f) => view.toPixel(f.centers[j]));
      const dots = stops.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="${view.em / 5.5}"/>`);
      over.push(`<path d="${line([...stops, center])}"/>`, ...dots);
    });
    this.root.style.setProperty("--spokes", clamp(4 / Math.sqrt(spots.length), 0.2, 0.6));
    this.find(".km-cells").innerHTML = under.join("");
    this.find(".km-trails").innerHTML = over.join("");
    this.placeHandles("moved", this.moved);
    this.placeHandles("centers", places);
  }

  color(j) { return this.scene.colors[j % this.scene.colors.length]; }
  handles(list) { return [...this.plot.querySelectorAll(`[data-list=${list}]`)]; }

  // Handles outlive a redraw, so that one keeps the focus while it is moved.
  placeHandles(list, places) {
    const handles = this.handles(list);
    for (const spare of handles.slice(places.length)) spare.remove();
    places.forEach((place, j) => {
      const handle = handles[j] ?? this.newHandle(list, j);
      const spot = this.view.toPixel(place);
      const [x, y] = this.view.inside(spot);
      Object.assign(handle.style, { left: `${x}px`, top: `${y}px` });
      handle.classList.toggle("km-outside", Math.hypot(x - spot[0], y - spot[1]) > 1);
      const name = list === "centers" ? `Centre ${j}` : `Row ${this.scene.movable[j]}`;
      const numbers = place.map((value) => +value.toPrecision(4));
      handle.ariaLabel = handle.title = `${name} at (${numbers.join(", ")})`;
    });
  }

  newHandle(list, j) {
    const handle = this.plot.appendChild(document.createElement("div"));
    Object.assign(handle, { className: "km-handle", role: this.send ? "application" : "img" });
    if (this.send) handle.tabIndex = 0;
    Object.assign(handle.dataset, { list, j });
    handle.style.setProperty("--color", this.color(j));
    if (list === "centers") {
      handle.innerHTML = `<svg viewBox="-16 -16 32 32"><path class="km-halo" d="${CROSS}"/>
        <path d="${CROSS}"/><text x="12" y="-8">${j}</text></svg>`;
    }
    return handle;
  }

  // ---- What the learner does

  setPlaying(playing) {
    clearTimeout(this.timer);
    this.timer = playing ? setTimeout(() => this.advance(), BEAT) : null;
    const label = playing ? `${icon("pause")}Pause` : `${icon("play")}Play`;
    this.find("[data-action=play]").innerHTML = label;
  }

  advance() {
    this.seek(this.index + 1, true);
    this.setPlaying(this.index < this.frames.length - 1);
  }

  playOrPause() {
    if (this.timer) return this.setPlaying(false);
    if (this.index < this.frames.length - 1) return this.advance();
    this.seek(0);
    this.setPlaying(this.frames.length > 1);
  }

  seek(index, glide = false) {
    this.draft = {};
    this.setPlaying(false);
    this.goTo(index, glide);
  }

  act(action) {
    const actions = {
      first: () => this.seek(0),
      back: () => this.seek(this.index - 1, true),
      next: () => this.seek(this.index + 1, true),
      last: () => this.seek(this.frames.length - 1),
      reveal: () => this.seek(1 - this.index, true),
      play: () => this.playOrPause(),
      add: () => {
        const [corner, , opposite] = this.view.box;
        const [x, y] = between(corner, opposite, 0.5);
        this.addCenter([x + this.centers.length * this.view.em, y]);
      },
      clear: () => this.edit({ centers: [] }),
      reset: () => {
        this.queued = null;
        this.edit({ reset: true });
      },
      enlarge: () =>
        document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen(),
    };
    actions[action]?.();
  }

  // Show an edit at once, and tell Python. One is in flight at a time, so drags never pile up.
  edit(change) {
    if (!this.send) return;
    this.draft = { ...this.draft, ...change };
    this.queued = { ...this.queued, ...change };
    this.setPlaying(false);
    this.goTo(this.index);
    if (!this.waiting) this.flush();
  }

  flush() {
    const edit = this.queued;
    Object.assign(this, { queued: null, waiting: true });
    this.root.classList.add("km-waiting"); // first, since sending to a dead kernel throws
    this.send(edit);
  }

  addCenter(spot) {
    if (this.scene.game || !this.send) return;
    this.edit({ centers: [...this.centers, this.view.toData(this.view.inside(spot))] });
    this.handles("centers").at(-1).focus({ preventScroll: true });
  }

  remove({ list, j }) {
    if (this.scene.game || list !== "centers") return;
    this.plot.focus({ preventScroll: true });
    this.edit({ centers: this.centers.toSpliced(j, 1) });
  }

  spotOf({ list, j }) { return this.view.inside(this.view.toPixel(this[list][j])); }

  move({ list, j }, spot) {
    this.edit({ [list]: this[list].with(j, this.view.toData(this.view.inside(spot))) });
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, target, shiftKey } = event;
    const handle = this.send && target.dataset.list && target.dataset;
    if (handle && NUDGES[key]) {
      const stride = shiftKey ? 24 : 4;
      this.move(handle, this.spotOf(handle).map((at, axis) => at + stride * NUDGES[key][axis]));
    } else if (handle && ["Delete", "Backspace"].includes(key)) this.remove(handle);
    else if (shiftKey) return;
    else if (target.dataset.action && ["Enter", " "].includes(key)) this.act(target.dataset.action);
    else if (KEYS[key]) this.act(KEYS[key]);
    else return;
    event.preventDefault();
    event.stopPropagation(); // or JupyterLab takes the key as one of its own shortcuts
  }

  listen() {
    const { root, plot } = this;
    const pointer = ({ clientX, clientY }) => {
      const { left, top, width } = plot.getBoundingClientRect();
      return [clientX - left, clientY - top].map((along) => (along * plot.clientWidth) / width);
    };
    root.onkeydown = (event) => this.press(event);
    root.onclick = ({ target }) => {
      if (target.dataset.frame) this.seek(+target.dataset.frame, true);
      else this.act(target.dataset.action);
    };
    this.find("input").oninput = ({ target }) => this.seek(target.valueAsNumber);
    plot.onclick = (event) => {
      const spot = pointer(event);
      const inBox = `${spot}` === `${this.view.inside(spot)}`;
      const again = event.detail > 1; // the second click of a double-click
      if (!again && event.target === plot && inBox) this.addCenter(spot);
      if (again && event.target === this.clicked) this.remove(event.target.dataset);
      this.clicked = event.target;
    };
    plot.onpointerdown = (event) => {
      const handle = event.target.dataset;
      if (!handle.list || event.button) return;
      event.target.setPointerCapture(event.pointerId);
      this.held = { handle, grabbed: pointer(event), was: this.spotOf(handle), dragged: false };
    };
    plot.onpointermove = (event) => {
      if (!this.held) return;
      const { handle, grabbed, was } = this.held;
      const shift = pointer(event).map((at, axis) => at - grabbed[axis]);
      this.held.dragged ||= Math.hypot(...shift) > 3; // less is a click by an unsteady hand
      if (this.held.dragged) this.move(handle, was.map((at, axis) => at + shift[axis]));
    };
    plot.onpointerup = plot.onpointercancel = () => {
      this.held = null;
      if (!this.waiting) this.draft = {};
    };
  }

  close() {
    this.setPlaying(false);
    this.observer.disconnect();
  }
}

// With a kernel: anywidget calls this.
function render({ model, el }) {
  const player = new Player(el, (edit) => model.send(edit));
  const load = () => player.load({ scene: model.get("scene"), film: model.get("film") });
  model.on("change:film", load);
  load();
  return () => player.close();
}

// Without one: a saved output calls this, in place of its picture.
function replay(parent, state, css) {
  parent.replaceChildren(Object.assign(document.createElement("style"), { textContent: css }));
  new Player(parent).load(state);
}
