// A plotly chart that keeps its zoom, follows the theme, and reports where it is clicked.
import { Outbox } from "./events.js";
import { followPointer } from "./pointer.js";
import { charts } from "./sweeps.js";

await new Promise((onload, onerror) => {
  const src = new URL("plotly.min.js", import.meta.url);
  document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
});

const NARROW = 560; // pixels; below this, panels are stacked
const TOUCH = matchMedia("(pointer: coarse)").matches;

class Chart {
  constructor(parent) {
    this.parent = parent;
    this.outbox = new Outbox();
    this.plot = parent.appendChild(document.createElement("div"));
    this.plot.className = "gp-chart";
    this.plot.role = "img";
    this.resizing = new ResizeObserver(() => this.width !== parent.clientWidth && this.draw());
    this.resizing.observe(parent);
  }

  update(component) {
    this.outbox.update(component);
    this.data = component.data;
    this.zoom = this.outbox.unanswered("zoomed") ?? this.data.zoom;
    this.draw();
  }

  style(name) {
    return getComputedStyle(this.parent).getPropertyValue(`--st-${name}`);
  }

  draw() {
    [this.width, this.isOutdated, this.frame] = [this.parent.clientWidth, true, null];
    document.body.classList.remove("gp-moved");
    this.work();
  }

  // Show other values in some traces.
  preview(frame) {
    this.frame = frame;
    document.body.classList.add("gp-moved");
    this.work();
  }

  remove() {
    this.resizing.disconnect();
    if (charts.get(this.data.key) === this) charts.delete(this.data.key);
    this.parent.chart = null;
    this.isRemoved = true;
    this.work();
  }

  // One call of plotly at a time: one that is interrupted never ends, or fails. What the screen
  // cannot keep up with is dropped.
  async work() {
    if (this.isWorking) return;
    this.isWorking = true;
    try {
      while (!this.isRemoved && (this.isOutdated || this.frame)) {
        const frame = !this.isOutdated && this.frame;
        if (frame) this.frame = null;
        this.isOutdated = false;
        if (!this.width) break;
        await (frame ? this.move(frame) : this.redraw());
        this.announce(frame ? "gp-previewed" : "gp-drawn");
      }
    } finally {
      this.isWorking = false;
      if (this.isRemoved) {
        Plotly.purge(this.plot);
        this.plot.remove();
      }
    }
  }

  async redraw() {
    const { data, layout } = JSON.parse(this.data.figure);
    const points = this.held ?? this.outbox.unanswered("sketch");
    if (points) Object.assign(data.find((trace) => trace.uid === "sketch"), structuredClone(points));
    for (const [axis, range] of Object.entries(this.zoom)) {
      layout[axis] = { ...layout[axis], range: [...range], autorange: false };
    }
    if (this.width < NARROW) stack(layout, data);
    if (TOUCH) layout.dragmode = false; // A swipe scrolls the page.
    layout.width = this.width;
    layout.font = { color: this.style("text-color"), family: this.style("font"), size: 13 };
    layout.paper_bgcolor = layout.plot_bgcolor = this.style("background-color");
    layout.hoverlabel = { bgcolor: layout.paper_bgcolor, font: layout.font };
    this.plot.ariaLabel = layout.meta.alt;
    const isNew = !this.plot.on;
    const [before, backdrop] = [this.backdrop, (this.backdrop = backdropOf(data, layout))];
    if (backdrop && backdrop === before && this.plot._fullLayout) {
      // Only lines differ, and moving them is several times quicker than drawing every point.
      const traces = data.flatMap((trace, i) => (trace.mode === "lines" ? [i] : []));
      await this.move({ traces, data: traces.map((i) => data[i]) });
    } else {
      await Plotly.react(this.plot, data, layout, this.config());
    }
    if (isNew) this.listen();
  }

  config() {
    const save = (format, icon) => ({
      name: `Download as ${format.toUpperCase()}`,
      icon,
      click: (plot) => Plotly.downloadImage(plot, { format, filename: "chart", scale: 2 }),
    });
    const reset = { name: "Reset zoom", icon: Plotly.Icons.home, click: () => this.setZoom({}) };
    this.settings ??= {
      modeBarButtons: [[reset, save("png", Plotly.Icons.camera), save("svg", Plotly.Icons.disk)]],
      displaylogo: false,
      doubleClick: false,
      showTips: false,
    };
    return this.settings;
  }

  listen() {
    this.plot.on("plotly_doubleclick", () => this.setZoom({}));
    this.plot.on("plotly_relayout", (change) => {
      const zoomed = Object.keys(change).flatMap((key) => key.match(/^[xy]axis\d*(?=\.range)/) ?? []);
      const ranges = zoomed.map((axis) => [axis, [...this.plot.layout[axis].range]]);
      if (ranges.length) this.setZoom({ ...this.zoom, ...Object.fromEntries(ranges) });
    });
    followPointer(this);
  }

  setZoom(zoom) {
    this.zoom = zoom;
    this.backdrop = null; // Plotly has changed the axes itself.
    this.draw();
    this.outbox.send("zoomed", zoom);
  }

  move({ traces, data }) {
    // Plotly clears a panel that has no trace in the frame.
    this.plot.data.forEach(({ xaxis }, trace) => {
      if (traces.some((moved) => this.plot.data[moved].xaxis === xaxis)) return;
      traces.push(trace);
      data.push({});
    });
    const instantly = { duration: 0, redraw: data.some((each) => each.z) }; // A map is an image.
    return Plotly.animate(this.plot, { traces, data }, { frame: instantly, transition: instantly });
  }

  announce(event) {
    this.plot.dispatchEvent(new CustomEvent(event, { bubbles: true, detail: this.data.key }));
  }
}

// All of a figure but the values of its lines; nothing if those values set an axis's range.
function backdropOf(data, layout) {
  const axes = Object.keys(layout).filter((key) => /^[xy]axis/.test(key));
  if (!axes.every((axis) => layout[axis].range)) return null;
  const bare = (trace) => (trace.mode === "lines" ? { ...trace, x: 0, y: 0, customdata: 0 } : trace);
  return JSON.stringify([layout, data.map(bare)]);
}

function stack(layout, data) {
  const { rows, columns } = layout.grid ?? {};
  data.forEach((trace) => Object.assign(trace, trace.meta?.narrow));
  if (data.filter((trace) => trace.showlegend).length > 3) layout.margin.t += 40; // The legend wraps.
  if (!(columns > 1)) return;
  for (const key in layout) if (/^[xy]axis/.test(key)) delete layout[key].showticklabels;
  layout.grid = { ...layout.grid, rows: layout.meta.panels, columns: 1, ygap: 0.36 };
  layout.height = layout.meta.panels * Math.min(layout.height / rows, 230) + 60;
}

export function mountChart(component) {
  const chart = (component.parentElement.chart ??= new Chart(component.parentElement));
  charts.set(component.data.key, chart);
  chart.update(component);
  return () => chart.remove();
}
