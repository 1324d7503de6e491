"""The choices of how the plots are drawn. Only those that apply to the scene are offered."""

from PyQt6.QtWidgets import QCheckBox, QComboBox, QLabel, QWidget

from ....solvers._project import COLOURINGS, PROJECTIONS
from ....solvers._views import colourings, short_names, shows_turn, suited_colouring
from ..._look import holding, styled
from ..._panels.fields import ChoiceField
from ..._qt import Owned
from ..._runner import Runner
from ..._session import Session


class ViewBar(Owned):
    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session)
        self._session, self._runner = session, runner
        self.projection, self.colouring = ChoiceField({}), ChoiceField({})
        self.regions, self.trails, self.contours = (
            QCheckBox("Regions"),
            QCheckBox("Trails"),
            QCheckBox("Density"),
        )
        self.parts: list[QWidget] = []
        """For a row that may wrap between them."""
        for text, name, field, tip in (
            (
                "View",
                "projection",
                self.projection,
                "How the rows are laid out. Choosing another never solves again",
            ),
            ("Colour", "colouring", self.colouring, "To colour by a feature, click it in What changed"),
        ):
            field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            field.setMaximumWidth(field.fontMetrics().horizontalAdvance("Predicted against true") + 36)
            field.setAccessibleName(text)
            field.setToolTip(tip)
            field.edited.connect(lambda value, _, name=name: session.set_view(**{name: value}))
            self.parts.append(holding(styled(QLabel(text), muted=True), field, across=True))
        for name, tip in (
            ("regions", "Tint the plane by the class that the classifier predicts"),
            (
                "trails",
                "A line from each row's place before to its place after; only the selected rows, if any",
            ),
            ("contours", "Lines that hold half and nine tenths of each colour's rows"),
        ):
            box: QCheckBox = getattr(self, name)
            box.setToolTip(tip)
            box.clicked.connect(lambda on, name=name: session.set_view(**{name: on}))
            self.parts.append(box)
        for event in (session.view_changed, runner.scene_changed):
            event.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        settings, scene = self._session.view, self._runner.scene
        for part in self.parts:
            part.setEnabled(scene is not None)
        if scene is None:
            return
        titles = PROJECTIONS | ({"pca": "As it is"} if scene.backdrop.parts[-1].shape[1] <= 2 else {})
        self.projection.offer({kind: titles[kind] for kind in scene.projections()})
        self.projection.show_value(scene.suited(settings.projection))
        titles = COLOURINGS | {"feature": short_names([settings.feature])[0]}
        self.colouring.offer({name: titles[name] for name in colourings(scene, settings)})
        self.colouring.show_value(suited_colouring(scene, settings))
        for name, applies in (
            ("regions", bool(scene.view.regions) or (scene.result is None and shows_turn(scene))),
            ("trails", scene.view.comparable and not settings.grid),
            ("contours", not settings.grid),
        ):
            getattr(self, name).setChecked(getattr(settings, name))
            getattr(self, name).setVisible(applies)
