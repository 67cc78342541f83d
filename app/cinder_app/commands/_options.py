"""Options that several commands take."""

import argparse
from pathlib import Path


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_workers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=int,
        default=2,
        metavar="N",
        help="physics threads; any number gives the same result",
    )


def add_rules_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        type=Path,
        metavar="FILE",
        help="run this Python file's rules in each tick; without it, no code is run",
    )


def add_scheduler_option(parser: argparse.ArgumentParser, work: str = "the replays") -> None:
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help=f"run {work} on the Dask cluster at this address, whose workers need Cinder installed",
    )
