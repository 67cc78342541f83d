"""Runs the benchmarks. The exit code is 1 if any misses a target that does not depend on the machine."""

import argparse
import importlib
import json
import pkgutil
import sys
from pathlib import Path

from benchmarks._chart import chart
from benchmarks.harness import BENCHMARKS, CannotRunError, DisagreementError


def main() -> int:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("_"):
            importlib.import_module(f"benchmarks.{module.name}")
    parser = argparse.ArgumentParser(prog="launch.py bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(BENCHMARKS)}")
    long = [name for name, each in BENCHMARKS.items() if each.long]
    parser.add_argument("--all", action="store_true", help=f"also {' and '.join(long)}, which take minutes")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="also draw the comparisons with peers")
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}; choose from {', '.join(BENCHMARKS)}")

    results: dict[str, dict[str, float | str]] = {}
    all_met = True
    for name in options.names or [name for name in BENCHMARKS if options.all or name not in long]:
        print(f"running {name}", file=sys.stderr, flush=True)
        try:
            result = BENCHMARKS[name].measure()
        except (CannotRunError, DisagreementError) as error:
            print(f"{name} gave no figure: {error}", file=sys.stderr)
            all_met &= isinstance(error, CannotRunError) and not options.names
            continue
        target, met = BENCHMARKS[name].target, BENCHMARKS[name].is_met_by(result.value)
        all_met &= met or BENCHMARKS[name].absolute
        results[name] = {"value": result.value, "target": target, "met": met, **result.details}
        if not options.json:
            details = ", ".join(f"{key} {value:.4g}" for key, value in result.details.items())
            print(
                f"{name:<24}{result.value:>9.3f}  {target:<8}{'' if met else 'MISSED':<8}{details}",
                flush=True,
            )
    if options.chart:
        figures = {name: float(each["value"]) for name, each in results.items()}
        options.chart.write_text(chart(figures), encoding="utf-8")
    if options.json:
        print(json.dumps(results, indent=2))
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
