// Sliders that move a chart while they are dragged, and tell Python on release.
import { Outbox } from "./events.js";
import { charts, showFrame } from "./sweeps.js";

const STEPS = 400;
const brief = (value) => Number(value.toPrecision(3));

// What a typed number can mean: nothing, one value, or two, as 1,000 can.
function meanings(typed) {
  const text = typed.trim().replaceAll("−", "-");
  const isGrouped = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  const spellings = text ? [text.replace(",", "."), ...(isGrouped ? [text.replaceAll(",", "")] : [])] : [];
  return spellings.map(Number).filter(Number.isFinite);
}

class Slider {
  constructor(parent) {
    this.row = parent.appendChild(document.createElement("div"));
    this.row.className = "gp-slider";
    this.row.innerHTML = `<span></span><input type="text" inputmode="decimal">
      <input type="range" min="0" max="${STEPS}"><small></small><small role="alert"></small>`;
    [this.label, this.box, this.range, this.note, this.refusal] = this.row.children;

    this.range.onpointerdown = () => (this.dragging = true);
    this.range.onpointerup = this.range.onpointercancel = () => (this.dragging = false);
    this.range.oninput = () => this.preview(this.valueAt(this.range.value));
    this.range.onchange = () => this.commit(this.valueAt(this.range.value));
    this.range.onkeydown = (event) => {
      const direction = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      const moved = this.valueAt(Number(this.range.value) + (direction * STEPS) / 50);
      const value = this.spec.whole && moved === this.value ? moved + direction : moved;
      this.preview(this.within(value, [this.spec.low, this.spec.high]));
      this.commit(this.value);
    };
    this.box.oninput = () => (this.typing = true);
    this.box.onblur = () => (this.typing = false);
    this.box.onchange = () => {
      this.typing = false;
      const values = meanings(this.box.value);
      if (values.length === 1) return this.commit(this.within(values[0], this.spec.limits));
      const fault = values.length ? `could be ${values.join(" or ")}. Type one of those` : "is not a number";
      this.refusal.textContent = `“${this.box.value}” ${fault}.`;
      this.show(this.value);
    };
  }

  within(value, [low, high]) {
    return Math.min(Math.max(this.spec.whole ? Math.round(value) : value, low), high);
  }

  place(value) {
    return this.spec.log ? Math.log(value) : value;
  }

  valueAt(step) {
    const [low, high] = [this.place(this.spec.low), this.place(this.spec.high)];
    const place = low + ((high - low) * step) / STEPS;
    if (this.spec.log) return this.within(brief(Math.exp(place)), this.spec.limits);
    const decimals = Math.max(0, Math.ceil(-Math.log10((high - low) / 200)));
    return this.within(Number(place.toFixed(decimals)), this.spec.limits);
  }

  update(spec, outbox) {
    const before = this.spec;
    if (spec.name !== before?.name) this.refusal.textContent = "";
    [this.spec, this.outbox] = [spec, outbox];
    this.row.dataset.name = spec.name;
    this.row.dataset.sweep = spec.token;
    this.label.textContent = this.range.ariaLabel = spec.label;
    this.box.ariaLabel = `${spec.label}, typed`;
    if (this.dragging || outbox.unanswered(spec.name)) return this.preview(this.value);
    // After a move that Python refused, no new figure comes to replace the preview.
    if (spec.value === before?.value && spec.value !== this.value) charts.get(spec.chart)?.draw();
    this.show(spec.value);
  }

  show(value) {
    this.value = value;
    const [low, high] = [this.place(this.spec.low), this.place(this.spec.high)];
    if (!this.dragging) this.range.value = (STEPS * (this.place(value) - low)) / (high - low);
    const shown = Number(value.toPrecision(this.spec.log ? 4 : 8));
    if (!this.typing) this.box.value = shown && Math.abs(shown) < 1e-3 ? brief(shown).toExponential() : shown;
    const { template, factor, power, is_ratio } = this.spec.note;
    const size = factor * value ** power;
    const converted = brief(is_ratio ? 100 * Math.expm1(Math.min(size, 50)) : size).toLocaleString("en", { maximumSignificantDigits: 3 });
    const fields = { "{value}": brief(value), "{converted}": converted, "{s}": converted === "1" ? "" : "s" };
    this.note.textContent = template.replace(/{\w+}/g, (field) => fields[field] ?? field);
    this.range.ariaValueText = this.note.textContent || String(shown);
  }

  preview(value) {
    this.show(value);
    showFrame(this.spec, [this.place(value)]);
  }

  commit(value) {
    this.refusal.textContent = "";
    this.show(value);
    if (value === this.spec.value) charts.get(this.spec.chart)?.draw();
    this.outbox.send("move", { name: this.spec.name, value }, this.spec.name);
  }
}

export function mountSliders(component) {
  const { data, parentElement } = component;
  const create = () => Object.assign(document.createElement("div"), { className: "gp-sliders", sliders: [] });
  const group = parentElement.querySelector(".gp-sliders") ?? parentElement.appendChild(create());
  const { sliders } = group;
  (group.outbox ??= new Outbox()).update(component);
  sliders.splice(data.sliders.length).forEach((slider) => slider.row.remove());
  data.sliders.forEach((spec, i) => (sliders[i] ??= new Slider(group)).update(spec, group.outbox));
}
