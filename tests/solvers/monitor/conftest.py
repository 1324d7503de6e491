import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def station():
    """Three years with seasons, two rows a day. The label follows ``level``."""
    rng, dates = np.random.default_rng(0), pd.date_range("2021-01-01", "2023-12-31 23:00", freq="12h")
    winter, rows = np.cos(2 * np.pi * dates.day_of_year.to_numpy() / 365), len(dates)
    level = rng.normal(size=rows)
    return pd.DataFrame(
        {
            "date": dates,
            "level": (100 + 10 * level).round(1),
            "heat": (12 - 12 * winter + rng.normal(0, 3, rows)).round(1),
            "dust": np.exp(3 + 0.5 * winter + rng.normal(0, 0.7, rows)).round(),
            "wind": rng.choice(["north", "south", "west"], rows),
            "label": np.where(level + rng.normal(0, 0.4, rows) > 0, "high", "low"),
        }
    )
