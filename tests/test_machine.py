"""What the machine can do to a fit: its disk, its memory, its BLAS and its keyboard."""

import os
import signal
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gpcore as gp
from gpcore import linalg

X = np.linspace(0, 5, 40)
MANY = np.arange(40_000.0)
MODEL = gp.GP(gp.RBF(), 0.1)
WEIGHTS = gp.WeightSpace(gp.features.line, 0.1)

# Each step loads the loop afresh, as a new process would, and prints whether the cache served it.
CACHE_SCRIPT = """
import os, pathlib
from gpcore.solvers.compiling import compiled

def double(x):
    return 2 * x

def step(name):
    loop = compiled()(double)
    assert loop(21) == 42
    print(name, sum(loop.stats.cache_hits.values()))

def scrambled(content):
    start = content.find(b"ELF") + 1 or len(content) // 2
    return content[:start] + bytes(200) + content[start + 200 :]

folder = pathlib.Path(os.environ["NUMBA_CACHE_DIR"])
step("new")
step("whole")
for pattern in "*.nbi", "*.nbc":
    for damage in (lambda content: b"", lambda content: content[: len(content) // 2], scrambled):
        for file in folder.rglob(pattern):
            file.write_bytes(damage(file.read_bytes()))
        step("damaged")
        step("mended")
for file in list(folder.rglob("*.nb?")):  # Unlike permissions, this stops root from writing too.
    file.unlink()
    file.mkdir()
step("unwritable")
"""

NO_FOLDER_SCRIPT = """
import tempfile
import numpy as np
import gpcore as gp

def refuse(*args, **kwargs):
    raise PermissionError

tempfile.TemporaryFile = refuse  # numba's trial of each folder
import gpcore.solvers.state_space.loops

x = np.linspace(0, 5, 5000)
posterior = gp.GP(gp.RBF(), 0.1).condition(x, np.sin(x), solver="compressed")
assert abs(posterior.mean([1.0])[0] - np.sin(1)) < 0.01
"""

INTERRUPTED_SCRIPT = """
import signal
import numpy as np, pandas as pd
import gpcore as gp

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts without it.
frame = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 4)), columns=list("abcy"))
with gp.progress.watch(lambda task, fraction: print(task, flush=True)):
    while True:
        gp.fit(frame, list("abc"), "y")
"""

# The signal arrives while LLVM calls back into Python, where an exception is only printed.
INTERRUPTED_COMPILER_SCRIPT = """
import signal
from numba.core.codegen import CPUCodeLibrary
from gpcore.solvers.compiling import compiled

signal.signal(signal.SIGINT, signal.default_int_handler)
CPUCodeLibrary._object_compiled_hook = lambda *_: signal.raise_signal(signal.SIGINT)
try:
    compiled()(lambda x: 2 * x)(21)
except KeyboardInterrupt:
    print("stopped", signal.getsignal(signal.SIGINT) is signal.default_int_handler)
"""


def run(script, folder):
    (path := folder / "script.py").write_text(script)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    done = subprocess.run(
        [sys.executable, path], env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_a_damaged_cache_of_compiled_loops_is_mended(tmp_path):
    expected = ["new 0", "whole 1", *["damaged 0", "mended 1"] * 6, "unwritable 0"]
    assert run(CACHE_SCRIPT, tmp_path) == expected


def test_a_fit_needs_no_folder_for_the_cache(tmp_path):
    run(NO_FOLDER_SCRIPT, tmp_path)
    assert not list(tmp_path.rglob("*.nb?"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process.")
def test_ctrl_c_ends_a_search():
    command, pipe = [sys.executable, "-c", INTERRUPTED_SCRIPT], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            assert process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGINT
    assert errors.splitlines()[-1] == "KeyboardInterrupt"


def test_ctrl_c_is_not_lost_while_compiling(tmp_path):
    assert run(INTERRUPTED_COMPILER_SCRIPT, tmp_path) == ["stopped True"]


@pytest.fixture
def frail_blas(monkeypatch):
    """A BLAS whose dsyrk and dpotrf fail past 16 rows, as OpenBLAS's do on large matrices."""

    def frail(routine):
        def call(*arguments, **options):
            assert all(len(each) <= 16 for each in arguments if np.ndim(each))
            return routine(*arguments, **options)

        return call

    def install():
        monkeypatch.setattr(linalg, "_SAFE_ROWS", 16)
        monkeypatch.setattr(linalg.blas, "dsyrk", frail(linalg.blas.dsyrk))
        monkeypatch.setattr(linalg.lapack, "dpotrf", frail(linalg.lapack.dpotrf))

    return install


@pytest.mark.parametrize("solver", ["dense", "inducing"])
def test_large_matrices_are_factored_in_parts(frail_blas, solver):
    x = np.random.default_rng(0).uniform(0, 9, 75)
    model, y = gp.GP(gp.Matern(1.5), 0.1), np.sin(x)

    def results():
        posterior = model.condition(x, y, solver=solver)
        gradient = gp.solvers.as_solver(solver).gradient(posterior.solution.problem)[1]
        grid = gp.likelihood_grid(model.kernel, x, y, [1], np.geomspace(0.1, 1, 5), solver=solver)
        return np.hstack(
            [posterior.predict(X).std, posterior.leave_one_out().mean, gradient, *grid]
        )

    expected = results()
    frail_blas()
    assert_allclose(results(), expected, rtol=1e-7)


def test_jitter_is_found_in_parts_too(frail_blas):
    frail_blas()
    matrix = gp.RBF()(X)
    factor, jitter = linalg.cholesky(matrix.copy)
    assert 0 < jitter < 1e-10
    assert_allclose(factor @ factor.T, matrix, atol=1e-9)


@pytest.mark.parametrize(
    "too_much",
    [
        lambda: MODEL.sample(X, count=10**9),
        lambda: MODEL.sample([0.0], count=np.int64(2**62)),
        lambda: MODEL.condition(X, X).sample(X, count=10**9),
        lambda: gp.Fit.of(pd.DataFrame({"x": X, "y": X}), "x", "y", MODEL).sample({"x": X}, 10**9),
        lambda: MODEL.sample(MANY),
        lambda: gp.RBF()(MANY),
        lambda: (gp.RBF() + gp.Linear())(MANY, MANY[::2]),
        lambda: gp.likelihood_grid(gp.RBF(), X, X, MANY + 1, MANY),
        lambda: WEIGHTS.sample(X, count=10**9),
        lambda: WEIGHTS.sample(MANY, count=10**6),
        lambda: WEIGHTS.condition(X, X).sample_weights(10**9),
        lambda: WEIGHTS.covariance(MANY),
        lambda: WEIGHTS.eigenvalues(MANY),
        lambda: WEIGHTS.predict_by_kernel(MANY, MANY, X),
        lambda: gp.WeightSpace(gp.features.fourier(40_000), 0.1).condition(X, X),
        lambda: gp.WeightSpace(gp.features.fourier(10**9), 0.1).condition(X, X),
        lambda: gp.WeightSpace(gp.features.polynomial(10**9), 0.1).condition(X, X),
        lambda: gp.WeightSpace(gp.features.polynomial(10**9), 0.1).sample(X),
        lambda: gp.WeightSpace(gp.features.fourier(10**9), 0.1).sample(X),
    ],
)
def test_too_much_memory_is_refused(too_much):
    with pytest.raises(gp.InputError, match="the limit is 4 GB"):
        too_much()


def series(start, step):
    dates = pd.date_range(start, periods=60, freq=step, unit="ns")
    return pd.DataFrame({"t": dates, "y": np.sin(np.arange(60) / 5)})


@pytest.mark.parametrize("start", ["1970-01-01", "2024-05-01"])
@pytest.mark.parametrize("step", ["ns", "100ns"])
def test_steps_of_nanoseconds_are_refused_by_name(start, step):
    with pytest.raises(gp.InputError, match="“t” are less than a microsecond apart"):
        gp.fit(series(start, step), "t", "y")


def test_steps_of_a_microsecond_are_fitted():
    frame = series("2024-05-01", "us")
    fit = gp.fit(frame, "t", "y")
    assert_allclose(fit.predict(frame)["mean"], frame["y"], atol=0.05)
    assert gp.forecast(fit, 1)["t"].item() == frame["t"].max() + pd.Timedelta(1, "us")


@pytest.mark.parametrize("module", ["gpcore.tables.reader", __name__])
@pytest.mark.parametrize(
    "category",
    [DeprecationWarning, FutureWarning, pd.errors.Pandas4Warning, pd.errors.Pandas5Warning],
)
def test_our_own_deprecated_calls_fail_the_tests(category, module):
    with pytest.raises(category):
        warnings.warn_explicit("This will go.", category, "any.py", 1, module)
