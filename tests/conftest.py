import os
from pathlib import Path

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
