"""NannyML's side of over_time.py, which runs it in another interpreter: its univariate drift, by default."""

import json
import os
import sys
import time
import warnings

import pandas as pd


def main() -> None:
    os.environ["NML_DISABLE_USAGE_LOGGING"] = "1"  # or it reports its use over the network
    import nannyml

    warnings.simplefilter("ignore")
    for path, until in json.load(sys.stdin):
        table = pd.read_parquet(path)
        table = table.astype(dict.fromkeys(table.select_dtypes("string"), object))
        columns, is_early = [name for name in table if name != "date"], table["date"] < until
        reference, later = table[is_early], table[~is_early].reset_index(drop=True)
        started = time.process_time()
        calculator = nannyml.UnivariateDriftCalculator(
            columns, timestamp_column_name="date", chunk_period="M"
        )
        result = calculator.fit(reference).calculate(later)
        seconds = time.process_time() - started
        found = result.filter(period="analysis").to_df()
        alerts = found.xs("alert", axis=1, level=2).droplevel(1, axis=1).fillna(False).astype(bool)
        months = found["chunk", "chunk", "key"]
        alarms = {
            month: list(row.index[row]) for month, (_, row) in zip(months, alerts.iterrows(), strict=True)
        }
        print(json.dumps([alarms, seconds]), flush=True)


if __name__ == "__main__":
    main()
