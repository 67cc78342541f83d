"""`cinder doctor`: says what this machine has, and what to do about anything that it lacks."""

import argparse
import json
import subprocess
import sys
import tempfile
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
    # Not a pipe, which a server that the probe starts would inherit and keep open.
    with tempfile.TemporaryFile() as log:
        try:
            code = subprocess.call(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, timeout=_LONGEST_WAIT
            )
            failure = f"ended with the code {code}." if code else ""
        except subprocess.TimeoutExpired:
            failure = f"did not answer in {_LONGEST_WAIT} s."
        log.seek(0)
        lines = [line.partition(_probes.MARK) for line in log.read().decode(errors="replace").splitlines()]
    findings = [Finding(*json.loads(found)) for _, _, found in lines if found]
    last_words = "".join([line for line, mark, _ in lines if not mark][-1:])
    if failure:
        findings.append(
            Finding(name, f"The check {failure} {last_words}", _probes.PROBES[name][1], is_fatal=True)
        )
    return findings


def _print(label: str, text: str) -> None:
    lines = textwrap.wrap(printable(text), _LINE_WIDTH - _LABEL_WIDTH, break_on_hyphens=False)
    print(f"{label:<{_LABEL_WIDTH}}" + f"\n{'':<{_LABEL_WIDTH}}".join(lines), flush=True)
