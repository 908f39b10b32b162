import os
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

DATA = Path(__file__).parents[1] / "data"


def pytest_configure():
    """The workers inherit this. BLAS threads that compete for a core are many times slower."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def auto_frame():
    return pd.read_csv(DATA / "auto.csv")


@pytest.fixture(scope="session")
def auto(auto_frame):
    """Horsepower and mpg, standardised."""
    columns = auto_frame[["horsepower", "mpg"]]
    return tuple(((columns - columns.mean()) / columns.std()).to_numpy().T)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Where this test's analyses are kept."""
    folder = tmp_path_factory.getbasetemp() / f"home-{uuid.uuid4().hex}"
    monkeypatch.setenv("GPCORE_HOME", str(folder))
    return folder


@pytest.fixture
def rng():
    return np.random.default_rng(0)
