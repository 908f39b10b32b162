import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import gpcore as gp
from gpcore.linalg import gaussian_draws
from gpcore.threads import one_thread, threads_for


def counts():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_only_large_work_gets_the_callers_threads(monkeypatch):
    monkeypatch.setattr("gpcore.threads._Work.is_crowded", False)
    with threadpool_limits(2), one_thread():
        with threads_for(1e6):
            assert counts() == {1}
        with threads_for(1e12):
            assert counts() == {2}
        assert counts() == {1}


def test_work_that_has_had_to_wait_keeps_to_one_thread():
    with threadpool_limits(2), one_thread():
        time.sleep(0.2)
        with threads_for(1e12):
            assert counts() == {1}


def test_any_thread_may_be_the_next_to_work():
    limited = one_thread()(counts)
    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        assert [limited(), other.submit(limited).result(), limited()] == [{1}] * 3
        assert counts() == {2}


def test_the_callers_threads_return_also_after_an_abandoned_fit(rng):
    frame, seen = pd.DataFrame(rng.random((50, 2)), columns=["x", "y"]), set()

    def abandon(*_):
        seen.update(counts())
        raise TimeoutError

    with threadpool_limits(2):
        with pytest.raises(TimeoutError), gp.progress.watch(abandon):
            gp.fit(frame, "x", "y")
        assert (seen, counts()) == ({1}, {2})


@pytest.mark.parametrize("kernel", [gp.RBF(2.0), gp.Matern(0.5)], ids=repr)
def test_draws_at_many_points_have_their_covariance(kernel, rng):
    x = rng.uniform(0, 10, 1600)
    draws = gaussian_draws(kernel(x), 3000, rng)[:, ::100]
    assert np.abs(draws.T @ draws / 3000 - kernel(x[::100])).max() < 0.1
