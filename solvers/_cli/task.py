"""The flags that say what is to be predicted, and what is known of it."""

import argparse


def add_task_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task",
        choices=("auto", "classification", "regression"),
        default="auto",
        help="regression predicts numbers; auto takes labels as classes, and stops if they look continuous",
    )


def add_shares_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--shares",
        type=_shares,
        metavar="CLASS=SHARE,...",
        help="the target's class mix, roughly, as in rain=0.2,snow=0: other classes divide the rest; "
        "or source, or labels for what the labels that it learns from say",
    )


def _shares(text: str) -> dict[str, float] | str | None:
    if text in ("source", "labels", "unknown"):
        return None if text == "unknown" else text
    shares, (name, *others) = {}, text.split("=")
    for part in others:  # split at = first, as a class's name may hold a comma
        share, _, following = part.partition(",")
        try:
            shares[name.strip()] = float(share.strip().removesuffix("%")) / (100 if "%" in share else 1)
        except ValueError:
            raise argparse.ArgumentTypeError(
                f"the share of {name} is {share!r}, which is no number"
            ) from None
        name = following
    if name.strip() or not shares:
        raise argparse.ArgumentTypeError(f"{name!r} has no share. Write {name}=0.2, or source, or labels")
    return shares
