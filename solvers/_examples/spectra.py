"""Near-infrared spectra of mixtures, as two instruments would read them."""

import numpy as np

from .._core import Domain, Header, Provenance

_WAVELENGTHS = np.arange(1100, 2500, 10)
_BANDS = (  # of each constituent: centre and width in nm, and height
    ((1510, 35, 0.5), (1690, 30, 0.4), (2050, 35, 1.0), (2180, 35, 0.9)),  # protein
    ((1450, 50, 0.9), (1940, 45, 1.4)),  # water
    ((1210, 25, 0.4), (1725, 22, 0.8), (1760, 20, 0.5), (2310, 22, 1.1)),  # oil
    ((1200, 45, 0.2), (1540, 80, 0.45), (2100, 60, 0.7), (2290, 45, 0.5)),  # starch
)
_MEANS, _SPREADS = (11.0, 12.0, 5.0), (1.5, 1.2, 0.8)


def two_instruments(
    rng: np.random.Generator, shift: float, baseline: float, noise: float, rows: int, standards: int
) -> list[Domain]:
    """The label is protein in %. The first ``standards`` samples are measured on both, under the same ids."""
    standards = min(standards, rows)
    shares = rng.normal(_MEANS, _SPREADS, (2 * rows - standards, 3))
    shares = np.column_stack([shares, 100 - shares.sum(1)])
    packing = rng.normal(1, 0.01, (len(shares), 1))
    along = np.linspace(0, 1, len(_WAVELENGTHS))

    def read(name: str, samples: np.ndarray, off_by: float, drift: float) -> Domain:
        places = _WAVELENGTHS + off_by
        pure = [
            sum(height * np.exp(-0.5 * ((places - centre) / width) ** 2) for centre, width, height in bands)
            for bands in _BANDS
        ]
        absorbance = packing[samples] * (shares[samples] @ np.array(pure) / 100 + 0.2 + 0.2 * along)
        X = absorbance * (1 + 4 * drift * np.sin(4 * along)) + drift * along
        return Domain(
            name,
            X + rng.normal(0, noise / 1000, X.shape),
            shares[samples, 0].round(2),
            row_names=[f"sample {number + 1}" for number in samples.tolist()],
            feature_names=[str(wavelength) for wavelength in _WAVELENGTHS],
            provenance=Provenance(header=Header("protein (%)")),
        )

    return [
        read("lab instrument", np.arange(rows), 0, 0),
        read("field instrument", np.r_[:standards, rows : len(shares)], shift, baseline),
    ]
