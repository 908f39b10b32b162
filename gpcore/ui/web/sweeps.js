// Sweeps: a chart's frames over a grid of settings, computed ahead in Python and blended here.

export const charts = new Map();
const sweeps = new Map();

const TYPES = { f4: Float32Array, f8: Float64Array };

function decode({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new TYPES[dtype](bytes.buffer);
}

export function mountSweep({ data, parentElement }) {
  const sweep = { json: data.sweep };
  sweeps.delete(parentElement.dataset.token);
  sweeps.set(data.token, sweep);
  parentElement.dataset.token = data.token;
  return () => sweeps.get(data.token) === sweep && sweeps.delete(data.token);
}

// The frames round `place`, each with its share of the blend.
function neighbours(stops, place) {
  let blend = [[0, 1]];
  stops.forEach((axis, i) => {
    const after = axis.findIndex((stop) => stop > place[i]);
    const upper = after < 0 ? axis.length - 1 : Math.max(after, 1);
    const share = (place[i] - axis[upper - 1]) / (axis[upper] - axis[upper - 1]);
    const t = Math.min(Math.max(share, 0), 1);
    blend = blend.flatMap(([frame, weight]) => [
      [frame * axis.length + upper - 1, weight * (1 - t)],
      [frame * axis.length + upper, weight * t],
    ]);
  });
  return blend.filter(([, weight]) => weight > 0);
}

// The token names the sweep and all that it depends on, so an outdated one is never shown.
export function showFrame({ chart, token }, place) {
  const sweep = sweeps.get(token);
  if (!sweep || !charts.get(chart)?.plot.data) return;
  const { stops, arrays } = (sweep.parsed ??= JSON.parse(sweep.json));
  const blend = neighbours(stops, place);
  const changes = {};
  for (const array of arrays) {
    const [first, offsets] = (array.decoded ??= [decode(array.first), decode(array.offsets)]);
    (changes[array.trace] ??= {})[array.name] = first.map((value, i) =>
      blend.reduce((sum, [frame, weight]) => sum + weight * offsets[frame * first.length + i], value),
    );
  }
  charts.get(chart).preview({ traces: Object.keys(changes).map(Number), data: Object.values(changes) });
}
