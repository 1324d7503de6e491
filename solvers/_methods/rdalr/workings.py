"""RDALR's objective and updates as the paper writes them, with samples as columns."""

from dataclasses import replace

from ..diagnostics import Formula, Workings

_LOW_RANK = Formula(
    "F",
    "Keep Z simple (low rank)",
    r"F \leftarrow \mathrm{SVT}_{1/\mu}(Z + Y/\mu)",
    "F is a copy of Z with each singular value lowered by 1/μ, so weak patterns vanish. No row moves yet.",
)
_TURN = Formula(
    "W",
    "Turn the source",
    r"W \leftarrow \mathrm{polar}((TZ + E - V/\mu)\,S^\top)",
    "W is the turn about the origin that brings the source nearest to what the target has rebuilt of it.",
)
_TURN_TOGETHER = r"W \leftarrow \mathrm{polar}((TZ + E + J - \frac{V + U}{\mu})\,S^\top)"
_TURN_AS_PRINTED = r"W \leftarrow \mathrm{orth}((TZ + E - V/\mu)\,S^{+})"
_TURN_TOGETHER_AS_PRINTED = r"W \leftarrow \mathrm{orth}((TZ + E + J - \frac{V + U}{\mu})\,S^{+})"
_REBUILD = Formula(
    "Z",
    "Rebuild it from the target",
    r"Z \leftarrow (I + T^\top T)^{-1}(T^\top(WS - E + \frac{V}{\mu}) + F - \frac{Y}{\mu})",
    "Each turned source row is written as a mix of target rows, with weights Z that stay near the simple F.",
)
_SET_ASIDE = Formula(
    "E",
    "Set aside what does not fit",
    r"E \leftarrow \mathrm{shrink}_{\alpha/\mu}(WS - TZ + V/\mu)",
    "A row's misfit goes into E only where it is longer than α/μ, so E takes the few rows that fit worst.",
)
_SHARE_MISFIT = Formula(
    "E",
    "Allow a small misfit",
    r"E \leftarrow \frac{\mu}{\mu + \alpha}(WS - TZ + V/\mu)",
    "E takes the same part of every row's misfit, so no row is singled out.",
)
_JOIN = Formula(
    "J",
    "Pull the sources together",
    r"J \leftarrow \mathrm{SVT}_{\beta/\mu}(Q + U/\mu)",
    "Q is all turned sources side by side. J is its low-rank copy, which the next turns aim for too.",
)
_RAISE = Formula(
    "",
    "Raise the price of a gap",
    r"V \leftarrow V + \mu(WS - TZ - E),\ \ \mu \leftarrow \rho\mu",
    "V adds up the gap that is left, as Y does for Z − F, and μ grows until no gap is worth its price.",
)


def workings(*, several: bool, squared_misfit: bool, least_squares_w: bool) -> Workings:
    misfit = r"\frac{\alpha}{2} \Vert E \Vert_F^2" if squared_misfit else r"\alpha \Vert E \Vert_{2,1}"
    cost, turn = rf"\Vert Z \Vert_* + {misfit}", _TURN_AS_PRINTED if least_squares_w else _TURN.tex
    if several:
        cost += r" + \beta \Vert Q \Vert_*"
        turn = _TURN_TOGETHER_AS_PRINTED if least_squares_w else _TURN_TOGETHER
    goal = Formula(
        "goal",
        "Rebuild the turned source from few patterns of the target, with little left over",
        rf"\min\ {cost} \quad \mathrm{{so\ that}} \quad WS = TZ + E",
        "S is a source and T the target, with their rows as columns. W turns, Z mixes, and E is left over.",
    )
    steps = [_LOW_RANK, replace(_TURN, tex=turn), _REBUILD, _SHARE_MISFIT if squared_misfit else _SET_ASIDE]
    return Workings(goal, (*steps, _JOIN, _RAISE) if several else (*steps, _RAISE))
