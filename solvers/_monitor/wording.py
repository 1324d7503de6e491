"""What was found, in sentences. The window, the terminal and the report say the same."""

from dataclasses import dataclass

import numpy as np

from .._core import counted, listed, number_text
from .._tasks import Task
from .backtest import Backtest
from .episodes import Episode
from .estimate import FEWEST_FOR_A_RECORD
from .monitoring import Monitoring


@dataclass(frozen=True)
class Story:
    headline: str
    change: str
    cost: str = ""
    estimate: str = ""
    advice: str = ""

    @property
    def sentence(self) -> str:
        """The column, the onset and the kind of change."""
        return f"{self.headline}. {self.change}"

    @property
    def lines(self) -> list[str]:
        return list(
            filter(None, [self.sentence, self.cost, self.estimate, self.advice and f"Advice: {self.advice}"])
        )


def tell(found: Monitoring) -> Story:
    headline, change = _what_changed(found)
    if (backtest := found.backtest) is None:
        return Story(headline, change)
    before, after = (backtest.kept.losses(own) for own in (found.reference, backtest.tested))
    is_worse = len(before) and len(after) and after.mean() > before.mean()
    if is_worse and not found.episodes and backtest.advice not in ("keep", None):
        headline += ", but the model got worse"
    return Story(headline, change, _cost(found, backtest), _estimate(found), _advice(backtest))


def score_text(task: Task, score: float | None) -> str:
    if score is None or np.isnan(score):
        return ""
    return f"{score:.1%}" if task.has_classes else number_text(score, 3)


def episode_phrase(found: Monitoring, episode: Episode) -> str:
    """Such as "is a tenth of its usual value for the season"."""
    if episode.change is None:
        return "is unlike the reference"
    phrase = episode.change.phrase
    if not (found.alarms.is_seasonal[episode.column] and found.alarms.seasons.knows_year):
        return phrase
    if phrase.endswith("usual value"):
        return f"{phrase} for the season"
    return phrase.replace("than usual (", "than usual for the season (")


def _in_the_past(phrase: str) -> str:
    verb, _, rest = phrase.partition(" ")
    return f"{ {'is': 'was', 'has': 'had', 'looks': 'looked', 'varies': 'varied'}.get(verb, verb) } {rest}"


def _what_changed(found: Monitoring) -> tuple[str, str]:
    calendar, reference, alarms = found.calendar, found.reference, found.alarms
    usual = calendar.span_title(reference.start, reference.stop - 1)
    if not found.episodes:
        count = len(np.setdiff1d(alarms.judged, reference))
        if not count:
            return "Too few rows to tell", f"No {calendar.noun} outside the reference has enough of them."
        seasons = ", given the seasons" if alarms.is_seasonal.any() and alarms.seasons.knows_year else ""
        stayed = f"all stayed within what the reference ({usual}) allows{seasons}"
        return "No column left its usual range", f"In {counted(count, calendar.noun)}, {stayed}."
    first, *rest = found.episodes
    phrase, periods = episode_phrase(found, first), calendar.periods
    onset, end = (periods[first.periods[at]].title for at in (0, -1))
    if first.goes_on:
        said = f"Since then it {phrase}."
    else:
        is_again = any(other.column == first.column and other.goes_on for other in rest)
        said = f"{'Then' if onset == end else f'Until {end}'} it {_in_the_past(phrase)}. "
        said += "There is an alarm again now." if is_again else "That has since ended."
    subject = first.name
    if first.change is None and first.column == 0 and subject in ("images", "text", "features"):
        subject = f"The {subject}"
        said = said.replace(" it is ", " the rows are ").replace(" it was ", " the rows were ")
    if others := list(dict.fromkeys(other.name for other in rest if other.column != first.column)):
        said += f" {listed(others, 3)} had {'an alarm' if len(others) == 1 else 'alarms'} too."
    return f"{subject} changed {'on' if calendar.every == 'day' else 'in'} {onset}", said


def _cost(found: Monitoring, backtest: Backtest) -> str:
    task, kept, reference = found.task, backtest.kept, found.reference
    name = f"Your model's {task.score_name}" if backtest.is_own else task.score_name.replace("acc", "Acc")
    # One period's score says little of a change, unless that is a plain fault.
    lasting = [
        own for own in found.episodes[:1] if len(own.periods) > 1 or (own.change and own.change.is_fault)
    ]
    during = [at for episode in lasting for at in episode.periods if at in backtest.tested]
    before, after = kept.score(reference), kept.score(during or backtest.tested)
    if after is None:
        return f"{name} was {score_text(task, before)} in the reference." if before is not None else ""
    if before is None:
        return f"{name} has been {score_text(task, after)} since the reference."
    when = "while that lasted" if during else "after it"
    if during and lasting[0].goes_on:
        when = f"since {found.calendar.periods[lasting[0].periods[0]].title}"
    old, new = score_text(task, before), score_text(task, after)
    if abs(after - before) < (0.01 if task.has_classes else 0.02 * before):
        return f"{name} held: {old} in the reference and {new} {when}."
    return f"{name} {'fell' if after < before else 'rose'} from {old} in the reference to {new} {when}."


def _estimate(found: Monitoring) -> str:
    if (estimate := found.estimate) is None:
        return ""
    calendar, task, last = found.calendar, found.task, estimate.awaiting[-1]
    lacking = f"Labels have not come for {counted(len(estimate.awaiting), calendar.noun)}."
    if estimate.error is None or estimate.last_known_error is None or estimate.checked < FEWEST_FOR_A_RECORD:
        needed = counted(FEWEST_FOR_A_RECORD, f"labelled {calendar.noun}")
        return f"{lacking} No estimate is given until it can be tried on {needed} after the reference."
    own, plain = (
        f"{100 * error:.1f} points" if task.has_classes else number_text(error, 3)
        for error in (estimate.error, estimate.last_known_error)
    )
    record = f"on {counted(estimate.checked, f'labelled {calendar.noun}')} it missed by {own}"
    record += f", and the last known score by {plain}"
    if not estimate.is_shown:
        return f"{lacking} The estimate is withheld: {record}."
    figure = score_text(task, estimate.scores[last])
    return f"{lacking} The estimate for {calendar.periods[last].title} is {figure}; {record}."


def _advice(backtest: Backtest) -> str:
    if (advice := backtest.advice) is None:
        return ""
    task, totals = backtest.history.task, backtest.totals
    figures = {key: score_text(task, score) for key, score in totals.items()}
    over = f"Over {counted(len(backtest.tested), backtest.history.calendar.noun)}"
    own = figures[advice] if task.has_classes else f"an RMSE of {figures[advice]}"
    if advice != "keep":
        return f"{backtest.title(advice)}. {over} that would have given {own}, against {figures['keep']}."
    best = (max if task.has_classes else min)(
        (key for key in totals if key != "keep"), key=totals.__getitem__
    )
    others = f"nothing did clearly better (at best {figures[best]})"
    return f"{backtest.title(advice)}. {over} it gave {own}, and {others}."
