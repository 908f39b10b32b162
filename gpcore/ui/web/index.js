// The dashboard's one component. It draws what Python computed; there is no model in here.
import { mountChart } from "./chart.js";
import { mountPage } from "./page.js";
import { mountSliders } from "./sliders.js";
import { mountSweep } from "./sweeps.js";

const parts = { chart: mountChart, page: mountPage, sliders: mountSliders, sweep: mountSweep };

export default (component) => parts[component.data.part](component);
