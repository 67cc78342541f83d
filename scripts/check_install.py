"""Installs Cinder as its users will, into clean environments, and uses it there.

python scripts/check_install.py [--from wheel|sdist|git] [PYTHON...]

The git URL gives the last commit; the wheel and the sdist give the files as they are.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ("wheel", "sdist", "git")
BIN = "Scripts" if os.name == "nt" else "bin"


def run(*command: str | Path, cwd: Path, path: Path | None = None) -> str:
    """With `path`, nothing outside that folder can be found: a compiler, for one."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    environment |= {f"XDG_{kind}_HOME": str(cwd / "home") for kind in ("CONFIG", "STATE", "DATA")}
    environment |= {"PATH": str(path)} if path else {}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=1800)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


def install(python: str, source: str, work: Path) -> Path:
    def environment(name: str) -> Path:
        run(python, "-m", "venv", work / name, cwd=work)
        return work / name / BIN

    target = environment("target")
    pip = (target / "python", "-m", "pip")
    if source == "git":
        run(*pip, "install", f"git+{ROOT.as_uri()}", cwd=work)
        return target
    builder = environment("builder") / "python"
    run(builder, "-m", "pip", "install", "build", cwd=work)
    run(builder, "-m", "build", f"--{source}", "--outdir", work / "dist", ROOT, cwd=work)
    (built,) = (work / "dist").iterdir()
    if source == "sdist":
        run(*pip, "install", built, cwd=work)
    else:
        run(builder, "-m", "pip", "wheel", "--wheel-dir", work / "wheels", built, cwd=work)
        run(*pip, "install", "--no-index", "--find-links", work / "wheels", built, cwd=work, path=target)
    return target


def use(target: Path, folder: Path) -> None:
    def cinder(*arguments: str) -> str:
        return run(target / "cinder", *arguments, cwd=folder, path=target)

    def installed() -> dict[Path, int]:
        return {file: file.stat().st_mtime_ns for file in target.parent.rglob("*") if file.is_file()}

    before = installed()
    cinder("new", "my-game")
    cinder("check", "my-game")
    cinder("run", "my-game", "--offscreen", "--frames", "30", "--size", "640x360", "--report", "report.json")
    report = json.loads((folder / "report.json").read_text(encoding="utf-8"))
    shutil.copytree(ROOT / "examples", folder / "examples")
    for example in sorted((folder / "examples").glob("*_alone.py")):
        run(target / "python", example, cwd=folder, path=target)
    cinder("replay", "examples/skyhop/project", "win")

    problems = [f"it wrote {file}" for file, _ in installed().items() - before.items()]
    shipped = {file.relative_to(target.parent).as_posix().split("site-packages/")[-1] for file in before}
    wanted = (
        "cinder/py.typed",
        *(f"cinder_panels/manual/docs/{page.name}" for page in ROOT.glob("docs/*.md")),
        *(f"cinder/_native/{stub.name}" for stub in ROOT.glob("cinder/_native/*.pyi")),
    )
    problems += [f"it lacks {name}" for name in wanted if name not in shipped]
    if report["player"]["position"] == report["player"]["start"]:
        problems.append("the player did not move")
    if problems:
        sys.exit("\n".join(problems))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--from", dest="sources", action="append", choices=SOURCES, help="default: all three")
    parser.add_argument("pythons", nargs="*", metavar="PYTHON", default=[sys.executable])
    options = parser.parse_args()
    for python in options.pythons:
        for source in options.sources or SOURCES:
            with tempfile.TemporaryDirectory() as work:
                (elsewhere := Path(work, "a folder named ü")).mkdir()
                use(install(python, source, Path(work)), elsewhere)
            print(f"{python}, from the {source}: fine", flush=True)


if __name__ == "__main__":
    main()
