"""Gets a Godot 4 for the tests, and prints the path to give them in the variable GODOT.

Neither PyPI nor conda-forge has Godot, and stable Debian's is too old. So this takes Debian unstable's from
the mirror that the machine already uses, with the libraries that it needs, and installs nothing.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def _debian_mirror() -> str | None:
    if not (shutil.which("apt-get") and _KEYRING.exists()):
        return None
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    mirrors = subprocess.run(query, capture_output=True, text=True, check=True).stdout.split()
    return next((each for each in mirrors if each.rstrip("/").endswith("/debian")), None)


def _download(mirror: str, work: Path) -> list[Path]:
    """An apt that believes that nothing is installed fetches every package that Godot depends on."""
    for name in ("lists/partial", "archives/partial", "sources"):
        (work / name).mkdir(parents=True, exist_ok=True)
    stanza = {
        "Types": "deb",
        "URIs": mirror,
        "Suites": "unstable",
        "Components": "main",
        "Signed-By": _KEYRING,
    }
    (work / "sources/unstable.sources").write_text(
        "".join(f"{key}: {each}\n" for key, each in stanza.items())
    )
    settings = {
        "Dir::Etc::SourceList": os.devnull,
        "Dir::Etc::SourceParts": work / "sources",
        "Dir::State::Lists": work / "lists",
        "Dir::State::Status": os.devnull,
        "Dir::Cache": work,
        "APT::Install-Recommends": "false",
        "APT::Get::Download-Only": "true",
    }
    (work / "apt.conf").write_text("".join(f'{key} "{each}";\n' for key, each in settings.items()))
    for verb in (["update"], ["install", "--yes", "godot"]):
        subprocess.run(
            ["apt-get", "-qq", "--config-file", work / "apt.conf", *verb], stdout=sys.stderr, check=True
        )
    return sorted((work / "archives").glob("*.deb"))


def _write_launcher(launcher: Path, root: Path) -> None:
    """Godot needs unstable's C library, so it is started by that library's own loader."""
    loader = next(root.glob("usr/lib/*-linux-gnu*/ld-linux*.so*"))
    libraries = f"{loader.parent}:{loader.parent / 'pulseaudio'}"
    command = shlex.join([str(loader), "--library-path", libraries, str(root / "usr/bin/godot")])
    launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    launcher.chmod(0o755)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep it, which takes about 500 MB")
    folder: Path = parser.parse_args().folder.absolute()
    launcher = folder / "godot"
    if not launcher.exists():
        if (mirror := _debian_mirror()) is None:
            print(
                "This machine has no Debian mirror. Download Godot 4, and set GODOT to it.", file=sys.stderr
            )
            return 1
        for package in _download(mirror, folder / "apt"):
            subprocess.run(["dpkg-deb", "--extract", package, folder / "root"], check=True)
        shutil.rmtree(folder / "apt")
        _write_launcher(launcher, folder / "root")
    print(launcher)
    return 0


if __name__ == "__main__":
    sys.exit(main())
