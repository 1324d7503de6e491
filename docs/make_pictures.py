"""Draw the pictures of the README and the tour from the real window: python run.py pictures"""

from pathlib import Path

from benchmarks.driver import settle, wait, workbench
from shiftlens.gui._theme import apply_theme
from shiftlens.gui._workbench import Workbench

FOLDER = Path(__file__).with_name("pictures")


def _save(bench: Workbench, name: str) -> None:
    settle(bench)
    _save_as_it_is(bench, name)


def _save_as_it_is(bench: Workbench, name: str) -> None:
    wait(200)
    bench.window.grab().save(str(FOLDER / f"{name}.png"))


def _open(bench: Workbench, example: str, colouring: str) -> None:
    bench.tabs.setCurrentWidget(bench.adapt)
    bench.opener.open_example(example)
    bench.session.set_view(colouring=colouring)
    settle(bench)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with workbench() as bench:
        adapt = bench.adapt
        apply_theme("light")
        _save(bench, "window")

        _open(bench, "turned-clouds", "class")
        adapt.scrubber.go_to_iteration(8)
        _save_as_it_is(bench, "play")

        _open(bench, "subspace-shift", "outlier")
        adapt.details.setCurrentWidget(adapt.details.pages["Rebuilt from (Z)"])
        _save(bench, "inspect")

        apply_theme("dark")
        _open(bench, "digits", "class")
        adapt.details.setCurrentWidget(adapt.details.pages["Disagreement (SDM)"])
        _save(bench, "gfk")

        bench.session.edit(bench.session.document.with_settings(method="rdalr"))
        settle(bench)
        bench.tabs.setCurrentWidget(bench.experiments.compare)
        _save(bench, "compare")

        apply_theme("light")
        bench.tabs.setCurrentWidget(bench.predict)
        bench.run_tab()
        _save(bench, "recommend")

        _open(bench, "graded-domains", "domain")
        bench.tabs.setCurrentWidget(bench.sources)
        _save(bench, "sources")


if __name__ == "__main__":
    main()
