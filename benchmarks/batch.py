"""1,000 monthly series through `gpcore run --by`, against statsforecast's AutoARIMA.

python -m benchmarks.batch [series]

Each side is a whole command, which reads one long file and writes 18 months of forecasts with 95%
limits. statsforecast needs an older pandas, so uv gives it an environment of its own.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import gpcore as gp
from benchmarks.competitions import divided
from benchmarks.harness import compare, report, timed

STEPS = 18
PEER = f"""
import pandas as pd
from statsforecast import StatsForecast
from statsforecast.models import AutoARIMA

rows = pd.read_csv("all.csv", parse_dates=["date"])
StatsForecast([AutoARIMA(season_length=12)], "MS", n_jobs=2).forecast(
    {STEPS}, rows, level=[95], id_col="name", time_col="date"
).to_csv("peer.csv")
"""


def main(count: int, folder: Path) -> None:
    monthly = [each for each in divided(())[2] if each.frequency == "monthly"]
    series = [each for each in monthly if len(each.future) == STEPS][: count + 1]
    gp.fit(series.pop().frame, "date", "y").save(folder / "first.gp")
    rows = pd.concat(each.frame.assign(name=each.name) for each in series)
    rows.to_csv(folder / "all.csv", index=False)

    def seconds_of(*command: object) -> float:
        words = list(map(str, command))
        return timed(lambda: subprocess.run(words, cwd=folder, capture_output=True), 1)[0]

    def ours(out: str, *options: str) -> float:
        command = sys.executable, "-m", "gpcore.ui.launch", "run", "first.gp", "all.csv"
        usual = "--by=name", f"--forecast={STEPS}", "--no-reports", f"--out={out}"
        return seconds_of(*command, *usual, *options)

    def mase(path: str, group: str, columns: list[str]) -> float:
        found = pd.read_csv(folder / path).groupby(group)[columns]
        scores = [each.scores(*found.get_group(each.name).to_numpy().T)["mase"] for each in series]
        return np.exp(np.mean(np.log(scores)))

    python = "uv", "run", "--no-project", "--isolated", "--with=statsforecast", "python", "-c"
    seconds_of(*python, "import statsforecast")  # to install it
    theirs = seconds_of(*python, PEER)
    peer_error = mase("peer.csv", "name", ["AutoARIMA", "AutoARIMA-lo-95", "AutoARIMA-hi-95"])
    times = {"same form": ours("same form", "--jobs=2")}
    times["searched afresh"] = ours("searched afresh", "--jobs=2", "--search")
    for name, seconds in times.items():
        compare(f"{len(series):,} series, {name}", seconds, "AutoARIMA", theirs, 2)
        ratio = mase(f"{name}/forecasts.csv", "group", ["mean", "lower", "upper"]) / peer_error
        report("Their MASE over AutoARIMA's", f"{ratio:.3f}", "1", ratio <= 1)
    compare("On two cores", times["same form"], "one", ours("one", "--jobs=1"), 1.7)
    files = "summary.csv", "forecasts.csv"
    is_equal = all(
        (folder / "one" / each).read_bytes() == (folder / "same form" / each).read_bytes()
        for each in files
    )
    report("Their results", "equal" if is_equal else "different", "equal", is_equal)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if sys.argv[1:] else 1000, Path(temporary))
