// Pan, zoom and details for an SVG that Graphviz laid out on the server.

const READABLE = 0.85; // the scale at which a large map opens
const SMALLEST_FIT = 0.7; // below this, labels cannot be read
const LARGEST_FIT = 1.25;
const OVERVIEW = 150; // pixels along its longer side
const ZOOM_STEP = 1.3;
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Viewer {
  constructor(root) {
    this.root = root;
    for (const name of ["canvas", "overview", "window", "details"]) {
      this[name] = root.querySelector(`.${name}`);
    }
    this.listenToPointer();
    this.listenToControls();
    this.resizing = new ResizeObserver(() => (this.moved ? this.draw() : this.open()));
    this.resizing.observe(this.canvas);
  }

  show({ svg, details, height }) {
    this.root.style.height = `${height}px`;
    this.lines = details;
    if (svg === this.source) return;
    this.source = svg;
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

  // The whole map if its labels can be read; otherwise its beginning, at a size where they can.
  open() {
    if (!this.svg || !this.canvas.clientWidth) return;
    this.moved = false;
    this.fit();
    if (this.fitScale >= SMALLEST_FIT) return;
    const start = this.svg.querySelector("#part0").getBoundingClientRect();
    const within = (point, whole, room) =>
      whole <= room ? whole / 2 : clamp(point, room / 2, whole - room / 2);
    const { x, y } = this.mapPoint(start.x + start.width / 2, start.y + start.height / 2);
    this.view = {
      x: within(x, this.size.width, this.canvas.clientWidth / READABLE),
      y: within(y, this.size.height, this.canvas.clientHeight / READABLE),
      scale: READABLE,
    };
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
    const lines = this.lines[event.target.closest(".node, .edge")?.id];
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
    canvas.onpointerdown = (event) => {
      last = event;
      this.describe(event);
    };
    canvas.onpointermove = (event) => {
      if (!last || event.buttons !== 1) return this.describe(event);
      canvas.setPointerCapture(event.pointerId);
      this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    canvas.onpointerup = () => (last = null);
    canvas.onpointerleave = () => (this.details.hidden = true);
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

export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".viewer");
  root.viewer ??= new Viewer(root);
  root.viewer.show(data);
  return () => root.viewer.resizing.disconnect();
}
