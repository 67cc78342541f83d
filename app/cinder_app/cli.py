"""The command line: the list of commands, and how a failure is reported."""

import argparse
import errno
import importlib
import importlib.metadata
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from cinder import CinderError, printable
from cinder_app.console import Exit, saying_the_log

# Each is a module of `cinder_app.commands`.
_COMMANDS = {
    "run": "open the sandbox",
    "new": "make a project",
    "fit": "fit a project's player again, keeping your changes, or fit another",
    "add": "add a preset move to a project's player, with its binding, animation and sound",
    "gait": "measure the player's foot slide at steady speeds",
    "inspect": "describe and validate a model, cooked file, sound, bindings file, project or take",
    "cook": "write a model's skeletons and clips as .cskel and .cclip files",
    "convert": "write a glTF, VRM, FBX or BVH file as a GLB, in metres with Y up",
    "replay": "run a take's input against a project's present values, and print its figures",
    "solve": "find the values that give a take the figures that you want",
    "check": "replay every take against the limits that a project states, or in Godot",
    "export": "write a project's character as a Godot 4 project, or as a bundle for any engine",
    "doctor": "say what this machine has and lacks, for a bug report",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # argparse repeats the arguments as they were given


def _parser(given: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="cinder",
        description="Makes a game character feel right. With no command, it opens the sandbox.",
        epilog="Exit codes: 0 fine, 1 a check failed, 2 bad input, 3 leaks.",
    )
    version = importlib.metadata.version("cinder-sandbox")
    parser.add_argument("--version", action="version", version=f"cinder {version}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == given:  # only this one is imported, so that no command pays for what another needs
            module = importlib.import_module(f"cinder_app.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:  # which has many other causes
        try:
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "run")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no error
            # Windows would write a pipe or a file in a code page, which spoils names and JSON.
            if sys.platform == "win32" and not stream.isatty() and "PYTHONIOENCODING" not in os.environ:
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        options = _parser(words[0]).parse_args(words)
        with saying_the_log():
            code: Exit = options.run(options)
        sys.stdout.flush()
    except CinderError as error:
        print(f"error: {error}", file=sys.stderr)
        return Exit.BAD_INPUT
    except MemoryError:
        cure = "Free some, raise the limit on it, or give a smaller input."
        print(f"error: there is not enough memory for `cinder {words[0]}`. {cure}", file=sys.stderr)
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if _is_closed_pipe(error):  # whatever was reading the output has had enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return Exit.FINE
        place = f"{printable(error.filename)}: " if error.filename else ""
        cure = "Free some space." if error.errno == errno.ENOSPC else "Check the path and its permissions."
        print(f"error: {place}{error.strerror}. {cure}", file=sys.stderr)
        return Exit.BAD_INPUT
    return code
