"""What the window writes for others, from a table that has changed on disk meanwhile."""

import pandas as pd

from shiftlens.gui._exports import writer


def test_exports_find_their_rows_and_spare_labels(user, files, tmp_path):
    table = pd.read_csv(files[1]).drop(columns="id")
    table.assign(f0=table.f0 * 0 + 3).to_csv(files[1], index=False)
    user.launch(*files, method="z-score")

    def export(key, name):
        user.answers.append(tmp_path / name)
        user.bench.exporter.export(key)
        writer().finish()
        return tmp_path / name

    first = pd.read_csv(export("table", "first.csv")).sort_values("f1")
    pd.read_csv(files[1]).sort_values("f1").to_csv(files[1], index=False)
    assert pd.read_csv(export("table", "second.csv")).prediction.tolist() == first.prediction.tolist()
    assert list(pd.read_csv(export("corrected", "corrected.csv"))) == list(table)
    assert "has the units of R&D lab" in user.banner().replace("&amp;", "&")
    export("model", "m.npz")
    assert "It holds 80 rows of your data" in user.banner()

    (tmp_path / "mine.csv").write_text("row,label\n3,cat\n")
    assert export("predictions", "mine.csv").read_text("utf-8") == "row,label\n3,cat\n"
    assert "holds 1 label" in user.banner()

    changes = user.tab(user.bench.tabs, "What changed")
    user.settle()
    assert changes.sentence.text().startswith("f0 is stuck at 3.")
    changes.order.setCurrentIndex(1)
    effects = [int(changes.features.topLevelItem(row).text(2).rstrip("%")) for row in range(10)]
    assert effects == sorted(effects, reverse=True) and effects[0] > 0
