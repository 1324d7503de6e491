"""The flags by which run and recommend make large data smaller."""

import argparse


def add_sampling_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--max-rows", metavar="N", type=int, default=0, help="sample N rows of each domain")
    add("--pca", metavar="N", type=int, default=0, help="reduce to N features first")
    add("--seed", type=int, default=0, help="of the sampling")
