"""`cinder doctor`: says what this machine has, and what to do about anything that it lacks."""

import argparse
import json
import subprocess
import sys
import textwrap

from cinder import printable
from cinder_app.commands import _probes
from cinder_app.commands._probes import Finding
from cinder_app.console import Exit

_LONGEST_WAIT = 60
_LABEL_WIDTH, _LINE_WIDTH = 14, 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It opens a window for a moment, and plays no sound. Paste its output into a bug report."


def run(options: argparse.Namespace) -> Exit:
    lacks = []
    for name in _probes.PROBES:
        for finding in _probe(name):
            _print(finding.label, finding.text)
            if finding.cure:
                _print("", f"-> {finding.cure}")
            if finding.is_fatal:
                lacks.append(finding.label)
    print(f"\nCinder cannot run fully here. See: {', '.join(lacks)}." if lacks else "\nCinder can run here.")
    return Exit.BAD_INPUT if lacks else Exit.FINE


def _probe(name: str) -> list[Finding]:
    """Runs a probe in a process of its own, since a faulty driver may crash or hang whatever loads it."""
    command = [sys.executable, "-P", "-m", _probes.__name__, name]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LONGEST_WAIT)
    except subprocess.TimeoutExpired as late:
        output, failure = late.stdout or b"", f"did not answer in {_LONGEST_WAIT} s."
    else:
        last_words = "".join(done.stderr.decode(errors="replace").strip().splitlines()[-1:])
        output = done.stdout
        failure = f"ended with the code {done.returncode}. {last_words}" if done.returncode else ""
    lines = (line for line in output.decode(errors="replace").splitlines() if line.startswith(_probes.MARK))
    findings = [Finding(*json.loads(line.removeprefix(_probes.MARK))) for line in lines]
    if failure:
        findings.append(Finding(name, f"The check {failure}", _probes.PROBES[name][1], is_fatal=True))
    return findings


def _print(label: str, text: str) -> None:
    lines = textwrap.wrap(printable(text), _LINE_WIDTH - _LABEL_WIDTH, break_on_hyphens=False)
    print(f"{label:<{_LABEL_WIDTH}}" + f"\n{'':<{_LABEL_WIDTH}}".join(lines), flush=True)
