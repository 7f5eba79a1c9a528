// Pan, zoom, details and clicks for an SVG that Graphviz laid out on the server.

const READABLE = 0.85; // the scale at which a large map opens
const SMALLEST_FIT = 0.7; // below this, labels cannot be read
const SMALLEST_WIDTH_FIT = 0.5; // small labels are worth it, to see both sides of a map
const LARGEST_FIT = 1.25;
const OVERVIEW = 150; // pixels along its longer side
const ZOOM_STEP = 1.3;
const SLIP = 5; // pixels that a click may move before it is a drag
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function toSegment(at, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = clamp(((at.x - from.x) * dx + (at.y - from.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(at.x - from.x - along * dx, at.y - from.y - along * dy);
}

class Viewer {
  constructor(root) {
    this.root = root;
    for (const name of ["canvas", "overview", "window", "details", "hint"]) {
      this[name] = root.querySelector(`.${name}`);
    }
    this.listenToPointer();
    this.listenToControls();
    this.resizing = new ResizeObserver(() => (this.moved ? this.draw() : this.open()));
  }

  show({ svg, drawing, details, selectable, selected, selection, height }, report) {
    this.root.style.height = `${height}px`;
    this.resizing.observe(this.canvas);
    this.lines = details;
    this.report = (part) => report({ drawing, part });
    this.hint.textContent = selectable.length
      ? "Click for cases. Drag to move. Ctrl+scroll zooms."
      : "Drag to move. Ctrl+scroll zooms.";
    const isNew = drawing !== this.drawing;
    this.drawing = drawing;
    if (isNew) this.load(svg);
    for (const id of selectable) this.part(id).classList.add("selectable");
    if (!isNew && selection === this.selection) return;
    this.selection = selection;
    const part = this.part(selected);
    const wasClicked = part?.classList.contains("selected");
    this.mark("selected", part);
    if (!selection || wasClicked) return;
    if (part) this.reveal(part);
    // It was picked from a list, perhaps far down the page; its details are beside the map.
    if (!isNew) this.root.scrollIntoView({ block: "end", behavior: "smooth" });
  }

  part(id) {
    return id ? this.svg.getElementById(id) : null;
  }

  mark(name, part) {
    this.svg.querySelector(`.${name}`)?.classList.remove(name);
    part?.classList.add(name);
  }

  // Moves to a part that was chosen elsewhere, unless it can be seen already.
  reveal(part) {
    const box = (part.querySelector("text") ?? part).getBoundingClientRect();
    const frame = this.canvas.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (!frame.width || (x > frame.left && x < frame.right && y > frame.top && y < frame.bottom)) return;
    this.move(this.viewAround(this.mapPoint(x, y), this.view.scale));
  }

  // As near to the point as the view can be without showing space beyond the map.
  viewAround({ x, y }, scale) {
    const within = (point, whole, room) =>
      whole <= room ? whole / 2 : clamp(point, room / 2, whole - room / 2);
    return {
      x: within(x, this.size.width, this.canvas.clientWidth / scale),
      y: within(y, this.size.height, this.canvas.clientHeight / scale),
      scale,
    };
  }

  // Where the reaches of several arrows overlap, the nearest line wins and not the topmost.
  partAt({ clientX, clientY }) {
    const hits = this.root.getRootNode().elementsFromPoint(clientX, clientY)
      .filter((element) => this.svg.contains(element) && element.closest(".node, .edge"));
    const away = (line) => {
      const at = new DOMPoint(clientX, clientY).matrixTransform(line.getScreenCTM().inverse());
      line.samples ??= Array.from({ length: 201 }, (_, step) =>
        line.getPointAtLength((line.getTotalLength() * step) / 200));
      return Math.min(...line.samples.slice(1).map((to, step) => toSegment(at, line.samples[step], to)));
    };
    const hit = hits.find((element) => element.closest(".node"))
      ?? hits.find((element) => !element.matches(".reach"))
      ?? hits.sort((one, other) => away(one) - away(other))[0];
    return hit?.closest(".node, .edge");
  }

  load(svg) {
    this.svg = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    this.svg.querySelectorAll("title").forEach((title) => title.remove());
    const { width, height: tall } = this.svg.viewBox.baseVal;
    this.size = { width, height: tall };

    const small = OVERVIEW / Math.max(width, tall);
    this.overview.style.width = `${width * small}px`;
    this.overview.style.height = `${tall * small}px`;
    this.overview.replaceChildren(this.svg.cloneNode(true), this.window);

    // A thin line is hard to point at, so each gets a wide, invisible twin.
    for (const line of this.svg.querySelectorAll(".edge > path")) {
      const twin = line.cloneNode();
      twin.classList.add("reach");
      line.before(twin);
    }
    this.canvas.replaceChildren(this.svg);
    this.open();
  }

  get fitScale() {
    const { clientWidth, clientHeight } = this.canvas;
    return Math.min(clientWidth / this.size.width, clientHeight / this.size.height, LARGEST_FIT);
  }

  fit() {
    this.view = { x: this.size.width / 2, y: this.size.height / 2, scale: this.fitScale };
    this.draw();
  }

  // The whole map if its labels can be read; otherwise its beginning, in its full width if possible.
  open() {
    if (!this.svg || !this.canvas.clientWidth) return;
    this.moved = false;
    this.fit();
    if (this.fitScale >= SMALLEST_FIT) return;
    const start = this.svg.querySelector("#part0").getBoundingClientRect();
    const point = this.mapPoint(start.x + start.width / 2, start.y + start.height / 2);
    const across = this.canvas.clientWidth / this.size.width;
    this.view = this.viewAround(point, across < SMALLEST_WIDTH_FIT ? READABLE : Math.min(across, READABLE));
    this.draw();
  }

  draw() {
    if (!this.view || !this.canvas.clientWidth) return;
    const { view, size } = this;
    view.x = clamp(view.x, 0, size.width);
    view.y = clamp(view.y, 0, size.height);
    const width = this.canvas.clientWidth / view.scale;
    const height = this.canvas.clientHeight / view.scale;
    const [left, top] = [view.x - width / 2, view.y - height / 2];
    this.svg.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
    this.overview.hidden =
      left < 1 && top < 1 && left + width > size.width - 1 && top + height > size.height - 1;
    Object.assign(this.window.style, {
      left: `${(100 * left) / size.width}%`,
      top: `${(100 * top) / size.height}%`,
      width: `${(100 * width) / size.width}%`,
      height: `${(100 * height) / size.height}%`,
    });
  }

  mapPoint(clientX, clientY) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  move(change) {
    Object.assign(this.view, change);
    this.moved = true;
    this.details.hidden = true;
    this.draw();
  }

  pan(right, down) {
    const { x, y, scale } = this.view;
    this.move({ x: x - right / scale, y: y - down / scale });
  }

  zoom(factor, about = this.view) {
    const { x, y, scale } = this.view;
    const next = clamp(scale * factor, this.fitScale / 2, 4);
    const kept = scale / next;
    this.move({ x: about.x + (x - about.x) * kept, y: about.y + (y - about.y) * kept, scale: next });
  }

  describe(event) {
    const part = this.partAt(event);
    const lines = this.lines[part?.id];
    this.mark("pointed", part);
    this.details.hidden = !lines;
    if (!lines) return;
    this.details.replaceChildren(
      ...lines.map((textContent) => Object.assign(document.createElement("div"), { textContent })),
    );
    const frame = this.root.getBoundingClientRect();
    const beside = (at, length, room) => Math.max(at + 14 + length < room ? at + 14 : at - 14 - length, 0);
    const { offsetWidth, offsetHeight, style } = this.details;
    style.left = `${beside(event.clientX - frame.x, offsetWidth, frame.width)}px`;
    style.top = `${beside(event.clientY - frame.y, offsetHeight, frame.height)}px`;
  }

  listenToPointer() {
    const { canvas, overview } = this;
    let last;
    let dragged;
    canvas.onpointerdown = (event) => {
      last = event;
      dragged = false;
      this.describe(event);
    };
    canvas.onpointermove = (event) => {
      if (!last || event.buttons !== 1) return this.describe(event);
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      dragged ||= Math.hypot(right, down) > SLIP;
      if (!dragged) return;
      canvas.setPointerCapture(event.pointerId);
      this.pan(right, down);
      last = event;
    };
    canvas.onpointerup = (event) => {
      const part = last && !dragged && event.button === 0 ? this.partAt(last) : null;
      last = null;
      if (!part?.classList.contains("selectable")) return;
      this.moved = true; // from here on, a change of size must not move the map
      this.mark("selected", part);
      this.report(part.id);
    };
    canvas.onpointerleave = () => {
      this.details.hidden = true;
      this.mark("pointed", null);
    };
    canvas.ondblclick = (event) => this.zoom(2, this.mapPoint(event.clientX, event.clientY));
    canvas.onwheel = (event) => {
      // Until the map is clicked, the wheel belongs to the page.
      if (!event.ctrlKey && !event.metaKey && !canvas.matches(":focus")) return;
      event.preventDefault();
      const factor = Math.exp(-clamp(event.deltaY, -50, 50) / 250);
      this.zoom(factor, this.mapPoint(event.clientX, event.clientY));
    };
    overview.onpointerdown = overview.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      const frame = overview.getBoundingClientRect();
      this.move({
        x: ((event.clientX - frame.x) / frame.width) * this.size.width,
        y: ((event.clientY - frame.y) / frame.height) * this.size.height,
      });
    };
  }

  listenToControls() {
    const actions = {
      in: () => this.zoom(ZOOM_STEP),
      out: () => this.zoom(1 / ZOOM_STEP),
      fit: () => {
        this.moved = true;
        this.fit();
      },
      screen: () => {
        this.moved = false;
        if (document.fullscreenElement) document.exitFullscreen();
        else this.root.requestFullscreen().then(() => this.canvas.focus());
      },
    };
    for (const button of this.root.querySelectorAll("button")) {
      button.onclick = actions[button.name];
    }
    const keys = { "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.fit };
    this.canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      if (event.key in ARROWS) this.pan(...ARROWS[event.key]);
      else if (event.key in keys) keys[event.key]();
      else return;
      event.preventDefault();
    };
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".viewer");
  root.viewer ??= new Viewer(root);
  root.viewer.show(data, (click) => setTriggerValue("clicked", click));
  return () => root.viewer.resizing.disconnect();
}
