"""What happens around the method: preprocessing, sampling and the classifier."""

from functools import partial
from typing import Any

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QSpinBox, QVBoxLayout, QWidget

from ...solvers._methods import Number
from ...solvers._models import CLASSIFIERS, REGRESSORS
from ...solvers._pipeline import RECIPES, Settings
from ...solvers._tasks import TASK_KINDS
from .._qt import signal
from .._runner import Runner
from .._session import Session
from .fields import ChoiceField, Form, NumberField
from .section import Section


class CountField(QSpinBox):
    """A whole number, whose lowest value may stand for a word."""

    edited = signal(object, object)

    def __init__(self, lowest_text: str = "", suffix: str = "", *, below_zero: str = "") -> None:
        super().__init__()
        self._below_zero = below_zero
        self.setRange(-1 if below_zero else 0, 2**31 - 1)
        self.setSpecialValueText(lowest_text)
        self.setSuffix(suffix)
        self.setKeyboardTracking(False)
        self.setMinimumWidth(80)
        self.valueChanged.connect(lambda value: self.edited.emit(below_zero if value < 0 else value, None))

    def show_value(self, value: Any) -> None:
        number = -1 if value == self._below_zero else min(value, self.maximum())
        if number != self.value():
            with QSignalBlocker(self):
                self.setValue(number)


class PipelinePanel(QWidget):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self.fields: dict[str, ChoiceField | NumberField | CountField] = {}
        self._main, sampling, top = Form(), Form(), Form()
        main = self._main
        recipes = {"auto": "Automatic"} | {key: recipe.title for key, recipe in RECIPES.items()}
        self._preprocess = ChoiceField(recipes)
        penalty = Number("C", "Cost of a training error", "", 1e-3, 1e3, log=True)
        for form, name, label, field, help_text in (
            (
                top,
                "task",
                "Predict",
                ChoiceField({key: task.title for key, task in TASK_KINDS.items()}),
                _TASK,
            ),
            (main, "preprocess", "Preprocess", self._preprocess, _PREPROCESS),
            (
                main,
                "classifier",
                "Classifier",
                ChoiceField({key: entry.title for key, entry in CLASSIFIERS.items()}),
                _CLASSIFIER,
            ),
            (
                main,
                "regressor",
                "Regressor",
                ChoiceField({key: entry.title for key, entry in REGRESSORS.items()}),
                _REGRESSOR,
            ),
            (
                main,
                "C",
                "Cost of a training error (C)",
                NumberField(penalty),
                "Higher fits the training rows more closely.",
            ),
            (sampling, "source_per_class", "Source labels", CountField("all", " a class"), _SOURCE),
            (
                sampling,
                "target_per_class",
                "Target labels",
                CountField("all", " a class", below_zero="all"),
                _TARGET,
            ),
            (
                sampling,
                "max_rows",
                "Rows",
                CountField("all", " a domain"),
                "Sample this many rows of each domain.",
            ),
            (
                sampling,
                "pca",
                "PCA first",
                CountField("off", " features"),
                "Reduce the features before adapting.",
            ),
            (sampling, "seed", "Seed", CountField(), "The seed of the sampling, and of t-SNE."),
        ):
            self.fields[name] = field
            field.edited.connect(partial(self._set, name))
            form.add(label, help_text, field)
        self.more = Section("Labels and sampling", sampling, folded=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        self.steps = Section("Preprocessing and model", main, folded=True)
        column.addWidget(top)
        column.addWidget(self.steps)
        column.addWidget(self.more)
        session.changed.connect(self._refresh)
        runner.state_changed.connect(self._refresh)
        self._refresh()

    def _set(self, name: str, value: object, gesture: object) -> None:
        document = self._session.document.with_settings(**{name: value})
        if name == "task" and document.settings.method == Settings.method:  # a goal is about classes
            document = document.with_settings(parameters={})
        self._session.edit(document, gesture)

    def _refresh(self) -> None:
        settings, scene = self._session.document.settings, self._runner.finished_scene
        for name, field in self.fields.items():
            field.show_value(getattr(settings, name))
        numbers = settings.predicts_numbers
        self.fields["task"].show_value("regression" if numbers else "classification")
        option = settings.task_kind.model_option
        # Recommend chooses the baseline's model too, unless the user has.
        is_automatic = settings.method == Settings.method and getattr(settings, option) == getattr(
            Settings, option
        )
        for name in ("classifier", "regressor"):
            self._main.show_row(self.fields[name], name == option and not is_automatic)
        self._main.show_row(self.fields["C"], not numbers and CLASSIFIERS[settings.classifier].uses_C)
        for field in (self.fields["source_per_class"], self.fields["target_per_class"]):
            assert isinstance(field, CountField)
            field.setSuffix(" rows" if numbers else " a class")
        known = scene.result if scene and settings.preprocess == "auto" else None
        chosen = f"Auto: {RECIPES[known.prepared.recipe].title.lower()}" if known else "Automatic"
        self._preprocess.setItemText(0, chosen)


_PREPROCESS = (
    "Automatic: centring for up to three features, histogram + z-score for counts "
    "and z-score otherwise, fitted on each domain alone; "
    "but fitted on the sources where a domain is tiny or seems to lack classes, and to predict numbers."
)
_TASK = "Whether each label is a class, or a quantity such as a concentration or a price."
_REGRESSOR = (
    "Trained once without adaptation and once with it. Ridge and PLS tune themselves on the training rows."
)
_CLASSIFIER = "Trained once without adaptation and once with it. The SVMs are one against all."
_SOURCE = "Train on this many rows of each class of each source. The papers use 20, or 8 for small domains."
_TARGET = (
    "Let training use this many labelled target rows of each class; the rest serve for scoring only. "
    "Step below 0 to use all, for a target that is only partly labelled."
)
