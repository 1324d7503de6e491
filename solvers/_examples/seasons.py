"""Three years of an air station, with seasons and one fault."""

import numpy as np

from .._core import Domain, Header, Provenance, Times

_FIRST_DAY, _LAST_DAY = np.datetime64("2022-01-01"), np.datetime64("2025-03-01")
_FAULT = np.datetime64("2024-09-01")
_WINDS = np.array(["north", "east", "south", "west"], object)


def air_station(rng: np.random.Generator, factor: float, seasons: float, rows: int) -> list[Domain]:
    """``rows`` readings a day. From September 2024, CO is recorded as ``factor`` of what it is."""
    days = np.arange(_FIRST_DAY, _LAST_DAY)
    times = (days[:, None] + (np.arange(rows) * 1440 // rows).astype("timedelta64[m]")).ravel()
    winter = seasons * np.cos(2 * np.pi * ((times - _FIRST_DAY) / np.timedelta64(1, "D") - 15) / 365.25)

    def weather() -> np.ndarray:
        """Half of it lasts for some days."""
        spells = np.convolve(rng.normal(size=len(days) + 2), np.ones(3) / np.sqrt(3), "valid")
        return (np.repeat(spells, rows) + rng.normal(size=len(times))) / np.sqrt(2)

    warmth, wind, smoke = weather(), weather(), weather()
    smog = 0.3 * winter - 0.4 * wind + 0.9 * smoke
    columns = {
        "CO": (900 * np.exp(0.6 * smog + 0.1 * weather())).round(-1),
        "NO2": (40 * np.exp(0.15 * smog + 0.4 * weather())).round(),
        "ozone": (50 * np.exp(-0.6 * winter + 0.2 * warmth + 0.3 * weather())).round(),
        "temperature": (13 - 12 * winter + 4 * warmth).round(1),
        "pressure": (1012 + 8 * winter - 2 * warmth + 4 * weather()).round(1),
        "humidity": (58 - 12 * winter + 12 * weather()).clip(5, 100).round(),
        "wind speed": (2 * np.exp(0.5 * wind)).round(1),
    }
    columns["CO"] = np.where(times < _FAULT, columns["CO"], (columns["CO"] * factor).round(3))
    direction = _WINDS[np.digitize(weather() - 0.5 * winter, [-0.7, 0, 0.7])]
    labels = np.where(smog + 0.3 * rng.normal(size=len(times)) > 0.1, "polluted", "clean")
    known = Provenance(
        categorical={"wind direction": direction},
        times=Times({"date": np.datetime_as_string(times).astype(object)}),
        header=Header("air"),
    )
    X = np.column_stack(list(columns.values()))
    return [Domain("air station", X, labels, feature_names=list(columns), provenance=known)]
