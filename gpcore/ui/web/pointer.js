// What the pointer does on a chart: click anywhere, steer another chart, or edit points.
import { charts, showFrame } from "./sweeps.js";

const GRAB = 14; // pixels within which a point is picked up
const STILL = 4; // pixels that a click may wander

// The panel under the pointer (or the given one), and the pointer's place in its units.
function locate(plot, event, onlyPanel) {
  const box = plot.getBoundingClientRect();
  const panels = Object.values(plot._fullLayout._plots);
  for (const { xaxis, yaxis } of panels) {
    const panel = Number(xaxis._id.slice(1) || 1) - 1;
    const left = event.clientX - box.left - xaxis._offset;
    const top = event.clientY - box.top - yaxis._offset;
    const [px, py] = [clamp(left, xaxis._length), clamp(top, yaxis._length)];
    if (panel === onlyPanel || (onlyPanel === undefined && px === left && py === top)) {
      return { panel, x: xaxis.p2d(px), y: yaxis.p2d(py), px, py, xaxis, yaxis };
    }
  }
}

const clamp = (value, most) => Math.min(Math.max(value, 0), most);
const wandered = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) > STILL;

export function followPointer(chart) {
  chart.plot.addEventListener("pointerdown", (down) => {
    const place = locate(chart.plot, down);
    if (!place || down.button || down.target.closest(".modebar, .legend")) return;
    if (chart.data.events.includes("sketch") && place.panel === 0) sketch(chart, down, place);
    else if (chart.data.events.includes("click")) {
      const { panel, x, y } = place;
      const release = (up) => wandered(down, up) || chart.outbox.send("click", { panel, x, y });
      window.addEventListener("pointerup", release, { once: true });
    }
  });
  chart.plot.addEventListener("pointermove", (event) => {
    const place = chart.data.steers && locate(chart.plot, event);
    if (place) showFrame(chart.data.steers, [Math.log(place.x), Math.log(place.y)]);
  });
  chart.plot.addEventListener("pointerleave", () => charts.get(chart.data.steers?.chart)?.draw());
}

// Click to add a point, drag to move one, click one to remove it.
function sketch(chart, down, { x, y, px, py, xaxis, yaxis }) {
  const trace = chart.plot.data.findIndex((each) => each.uid === "sketch");
  const latest = chart.outbox.unanswered("sketch") ?? JSON.parse(chart.data.figure).data[trace];
  const points = { x: [...latest.x], y: [...latest.y] };
  const distances = points.x.map((x, i) => Math.hypot(xaxis.d2p(x) - px, yaxis.d2p(points.y[i]) - py));
  const nearest = Math.min(...distances);
  const picked = nearest < GRAB ? distances.indexOf(nearest) : points.x.length;
  let keep = nearest >= GRAB;
  if (keep) [points.x[picked], points.y[picked]] = [x, y];
  chart.held = points;

  const show = () => chart.preview({ traces: [trace], data: [structuredClone(points)] });
  const move = (event) => {
    if (!(keep ||= wandered(down, event))) return;
    const place = locate(chart.plot, event, 0);
    [points.x[picked], points.y[picked]] = [place.x, place.y];
    show();
    // The curve follows as fast as Python answers: one question at a time.
    if (!chart.outbox.unanswered("sketch")) chart.outbox.send("sketch", points);
  };
  const release = () => {
    listening.abort();
    if (!keep) Object.values(points).forEach((values) => values.splice(picked, 1));
    chart.held = null;
    show();
    chart.outbox.send("sketch", points);
  };
  const listening = new AbortController();
  const options = { signal: listening.signal };
  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", release, options);
  window.addEventListener("pointercancel", release, options);
}
