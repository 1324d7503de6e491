"""RDALR's parameters, as forms and flags show them."""

from ..parameters import Choice, Number

ALPHA = Number(
    "alpha",
    "Cost of an outlier (α)",
    "The price of setting part of a row aside as error. Too low collapses; too high adapts nothing.",
    1e-3,
    100,
    log=True,
    auto=True,
)
BETA = Number(
    "beta",
    "Pull between sources (β)",
    "The pull of several sources toward one low-rank subspace. It has no effect on a single source.",
    1e-3,
    10,
    least=0,
    log=True,
    auto=True,
    several_sources=True,
)
DICTIONARY = Choice(
    "dictionary",
    "Rebuild from",
    "The target rows that rebuild the sources. The paper uses only the labelled ones.",
    ("all", "labelled"),
    advanced=True,
)
WEIGHTS = Choice(
    "weights",
    "Weights of rows",
    "By error, a row of which E takes unusually much counts for less in training. The paper's are equal.",
    ("error", "equal"),
    advanced=True,
)
SOLVER = (
    Number(
        "mu",
        "First penalty (μ)",
        "In units of one over the source's largest squared singular value, as on its curve. Lower lets W "
        "turn further. The paper's start ignores it.",
        1,
        1000,
        log=True,
        auto=True,
        advanced=True,
    ),
    Number(
        "rho",
        "Penalty's growth (ρ)",
        "How much the penalty grows in each iteration.",
        1.01,
        2,
        least=1,
        advanced=True,
    ),
    Number(
        "tol", "Tolerance", "Stop once every residual is below this.", 1e-8, 1e-2, log=True, advanced=True
    ),
    Number(
        "max_iter", "Iterations", "Stop here at the latest.", 1, 500, least=1, integer=True, advanced=True
    ),
)

PARAMETERS = (
    ALPHA,
    BETA,
    Choice(
        "alpha_unit",
        "Unit of α",
        "Whether alpha is absolute, or a multiple of the value below which the solution collapses.",
        ("absolute", "collapse"),
        advanced=True,
    ),
    DICTIONARY,
    Choice(
        "start",
        "Start",
        "Where W starts. Class means need some labelled target rows. The paper starts from zero with "
        "mu = 1e-7, which throws W far off and mixes the classes.",
        ("identity", "class-means", "paper"),
        advanced=True,
    ),
    Choice(
        "output",
        "Output",
        "Plain is WS - E, whose rows are shorter than the target's, which misleads an SVM. Rescaled gives "
        "them the target's length. Blended does too, and points them halfway back to WS.",
        ("plain", "rescaled", "blended"),
        advanced=True,
    ),
    WEIGHTS,
    Choice(
        "w_step",
        "Turning step (W)",
        "Procrustes is the exact step. The paper solves least squares, then makes the result orthogonal.",
        ("procrustes", "paper"),
        advanced=True,
    ),
    *SOLVER,
)
