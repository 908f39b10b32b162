"""Sliders that a chart follows while they are dragged.

After the page is drawn, Python computes the chart at stops along each slider, and the browser
blends between those frames. Where frames are slow, the chart moves on release only.
"""

import hashlib
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import streamlit as st

from gpcore import progress
from gpcore.errors import InputError
from gpcore.figures.base import Figure
from gpcore.figures.frames import pack_frames
from gpcore.ui import state
from gpcore.ui.component import chart, mount
from gpcore.ui.widgets import remember, stored_number

_STOPS = 25
_SLOWEST_FRAME = 0.3  # seconds
_PAGE_BUDGET = 4.0  # seconds, for all of a page's sweeps
_HEAD_START = 0.35  # seconds in which the browser draws the page, with the processor to itself


@dataclass(frozen=True)
class Note:
    """The line under a slider.

    In `template`, {converted} is factor × {value}^power, and {s} makes its unit plural. With
    `is_ratio`, that number is a log, and is shown as a percentage.
    """

    template: str = ""
    factor: float = 1.0
    power: float = 1.0
    is_ratio: bool = False


@dataclass(frozen=True)
class Slider:
    name: str
    label: str
    value: float
    low: float
    high: float
    log: bool = True
    whole: bool = False
    note: Note = field(default_factory=Note)
    bounds: tuple[float, float] | None = None  # where the value's own meaning sets them

    @property
    def limits(self) -> tuple[float, float]:
        """A typed value may lie beyond the ends of a scale."""
        is_scale = self.log and not self.whole
        return self.bounds or ((1e-12, 1e12) if is_scale else (self.low, self.high))

    def stops(self) -> list[float]:
        stops = (np.geomspace if self.log else np.linspace)(self.low, self.high, _STOPS)
        if self.whole:
            return sorted({*np.rint(stops).tolist(), self.value})
        return sorted({*stops.tolist(), self.value})


@dataclass(frozen=True)
class Live:
    """What sliders move: a chart's key, and its figure with the named values changed.

    The repr of `context` must tell apart all else that the figure depends on.
    """

    chart: str
    draw: Callable[[dict[str, float]], Figure]
    context: object = ()

    def link(self, *identity: object) -> dict[str, str]:
        text = repr((state.workspace().data_version, self.chart, self.context, identity))
        return {"chart": self.chart, "token": hashlib.sha256(text.encode()).hexdigest()[:16]}


def sliders(
    key: str,
    specs: Sequence[Slider],
    on_move: Callable[[str, float], object],
    live: Live | None = None,
    beside: Sequence[Slider] = (),
) -> None:
    """A group of sliders. `beside` lists the sliders of other groups that move the same chart."""
    by_name = {spec.name: spec for spec in specs}
    rows = []
    for spec in specs:
        link = {}
        if live:
            others = [(each.name, each.value) for each in (*specs, *beside) if each is not spec]
            link = live.link(spec.name, spec.low, spec.high, others)
            _queue(link, partial(_sweep_along, spec, live))
        rows.append({**asdict(spec), "limits": spec.limits, **link})

    def move(event: dict) -> None:
        if spec := by_name.get(event["name"]):
            on_move(spec.name, float(np.clip(float(event["value"]), *spec.limits)))

    mount(f"sliders-{key}", {"part": "sliders", "sliders": rows}, {"move": move})


def live_chart(
    key: str,
    specs: Sequence[Slider],
    draw: Callable[[dict[str, float]], Figure],
    context: object = (),
) -> tuple[dict[str, float], Any]:
    """A chart beside sliders that are settings of the view; `draw` takes all of their values.

    Gives those values, and the column of the sliders.
    """
    specs = [
        replace(spec, name=name, value=stored_number(name, spec.value, *spec.limits))
        for spec in specs
        for name in [f"learn.{spec.name}"]
    ]

    def values(changes: dict[str, float]) -> dict[str, float]:
        return {s.name.removeprefix("learn."): changes.get(s.name, s.value) for s in specs}

    picture, side = st.columns([3.2, 1], gap="medium")
    with side:
        sliders(key, specs, remember, Live(key, lambda changes: draw(values(changes)), context))
    with picture:
        chart(key, draw(values({})))
    return values({}), side


def plane(live: Live, ranges: dict[str, tuple[float, float]]) -> dict[str, str]:
    """A sweep over two log scales, for `chart(steers=...)`."""

    def sweep() -> str | None:
        axes = [np.geomspace(*ends, 12) for ends in ranges.values()]
        frames, deadline = [], time.perf_counter() + _PAGE_BUDGET
        for values in product(*axes):
            frame = _frame(live, dict(zip(ranges, map(float, values), strict=True)))
            if frame is None or time.perf_counter() > deadline:
                return None
            frames.append(frame)
        return pack_frames([np.log(axis) for axis in axes], frames)

    link = live.link(ranges)
    _queue(link, sweep)
    return link


def _frame(live: Live, values: dict[str, float]) -> Figure | None:
    """The figure at `values`, unless it is slow or impossible."""
    deadline = time.perf_counter() + _SLOWEST_FRAME

    def watch(*_: object) -> None:
        state.end_if_stale()
        if time.perf_counter() > deadline:
            raise TimeoutError

    try:
        with progress.watch(watch):
            watch()
            return live.draw(values)
    except TimeoutError, InputError:
        return None


def _sweep_along(spec: Slider, live: Live) -> str | None:
    """Frames from coarse to fine while time lasts, as far each way as they are quick."""
    stops = spec.stops()
    here, ends = stops.index(spec.value), (0, len(stops) - 1)

    def turn(i: int) -> tuple[int, int]:
        """Outwards in steps of four, then the ends, then steps of two, then the rest."""
        return 4 - max(math.gcd(i - here, 4), 3 * (i in ends)), abs(i - here)

    frames, low, high = {}, -1, len(stops)
    deadline = time.perf_counter() + _PAGE_BUDGET / 2
    for i in sorted(range(len(stops)), key=turn):
        if not low < i < high or time.perf_counter() > deadline:
            continue
        if frame := _frame(live, {spec.name: stops[i]}):
            frames[stops[i]] = frame
        else:
            low, high = (i if i <= here else low), (i if i >= here else high)
    if len(frames) < 5:
        return None
    places = np.array(sorted(frames))
    return pack_frames([np.log(places) if spec.log else places], [frames[p] for p in places])


def _queue(link: dict[str, str], sweep: Callable[[], str | None]) -> None:
    st.session_state.setdefault("sweeps", {})[link["token"]] = sweep


def send_sweeps() -> None:
    """Compute and send the sweeps that this run asked for. Call it once the page is drawn."""
    queued = st.session_state.pop("sweeps", {})
    known = st.session_state.get("known sweeps", {})
    known = st.session_state["known sweeps"] = {t: known[t] for t in queued if t in known}
    if len(known) < len(queued):
        time.sleep(_HEAD_START)
    deadline = time.perf_counter() + _PAGE_BUDGET
    with st.container(key="sweeps"):
        for position, (token, sweep) in enumerate(queued.items()):
            if token not in known and time.perf_counter() < deadline:
                known[token] = sweep()
            if known.get(token):
                data = {"part": "sweep", "token": token, "sweep": known[token]}
                mount(f"sweep-{position}", data, {})
