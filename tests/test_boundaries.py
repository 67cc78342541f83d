"""Each of lint's checks on the boundaries between packages can fail, and passes what is allowed."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(text)


def run(folder, *arguments, **options):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8", **options
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("file", "code", "allowed"),
    [
        ("cinder/new/_a.py", "from cinder.anim import Rig", True),
        ("cinder/new/_a.py", "from cinder.anim._internal import cook", True),
        ("cinder/new/_a.py", "from cinder._maths import vec3", True),
        ("cinder/new/_a.py", "from cinder.new._inner._b import _c", True),
        ("cinder/new/_a.py", "from cinder.anim._rig import Rig", False),
        ("cinder/new/_a.py", "from cinder.anim import _rig", False),
        ("cinder/new/_a.py", "from ..anim._rig import Rig", False),
        ("cinder/new/_a.py", "def late():\n    import cinder.anim._rig", False),
        ("cinder/new/_a.py", "from cinder import anim as a\na._rig.Rig", False),
        ("cinder/new/_a.py", "from cinder.anim._internal import _secret", False),
        ("cinder/new/_a.py", "from cinder._maths import _refuse", False),
        ("cinder/anim/_rig.py", "from cinder.anim import Clip", False),
        ("benchmarks/a.py", "from cinder.anim._internal import cook", True),
        ("assets/generators/a.py", "from cinder.anim._rig import Rig", False),
        ("scripts/a.py", "from cinder.anim._rig import Rig", False),
        ("app/cinder_app/a.py", "import cinder.anim\ncinder.__file__", True),
        ("app/cinder_app/a.py", "from cinder.anim._internal import cook", False),
        ("app/cinder_app/a.py", "from cinder_panels.view import _draw", False),
        ("panels/cinder_panels/a.py", "from cinder._maths import vec3", False),
        ("examples/a.py", "from cinder.anim import _internal", False),
    ],
)
def test_private_imports(tmp_path, file, code, allowed):
    write(tmp_path, {"cinder/anim/__init__.py": "from cinder.anim._rig import Rig", file: code})
    status, said = run(tmp_path, ROOT / "scripts/check_imports.py")
    assert (status, said.partition(":")[0]) == ((0, "") if allowed else (1, str(Path(file))))


_OWNER = """
class Handle:
    _id = 0
    def _check(self) -> None: ...
"""
_PHYSICS = """
from cinder._owner import Handle
class Body(Handle):
    def __init__(self) -> None:
        self._mass = 1.0
    def _push(self) -> None: ...
    @property
    def _state(self) -> int:
        return self._id
    @staticmethod
    def _make() -> None: ...
def own(body: Body) -> object:
    body._push()
    return body._id, body._mass
"""
_SIM = """
from cinder.physics import Body
class Crate(Body):
    def kick(self) -> float:
        self._push()
        return self._mass
class Scene:
    _mass = 2.0
def use(body: Body, scene: Scene, either: Body | Scene) -> None:
    print(scene._mass, body.__doc__)
    print(body._mass)  # refused
    body._mass = 3  # refused
    body._push()  # refused
    print(body._state)  # refused
    print(body._id)  # refused
    body._check()  # refused
    Body._make()  # refused
    print(either._mass)  # refused
"""


def test_private_members(tmp_path):
    pytest.importorskip("mypy", reason="`python launch.py lint` installs it")
    config = f"[mypy]\nplugins = {ROOT / 'scripts/private_members.py'}"
    files = {"__init__.py": "", "_owner.py": _OWNER, "physics/__init__.py": _PHYSICS, "sim/__init__.py": _SIM}
    write(tmp_path / "cinder", files)
    write(tmp_path, {"mypy.ini": config})
    status, said = run(tmp_path, "-m", "mypy", "--no-site-packages", "cinder")
    refused = {f"sim:{n}" for n, line in enumerate(_SIM.splitlines(), 1) if line.endswith("# refused")}
    found = re.findall(r"(\w+).__init__.py:(\d+): error: .*\[private-member\]", said)
    assert (status, {":".join(each) for each in found}) == (1, refused), said
    assert said.count(": error:") == len(found)


def test_circles_and_packages_without_a_layer(tmp_path):
    pytest.importorskip("importlinter", reason="`python launch.py lint` installs it")
    for package in ("cinder", "app/cinder_app", "panels/cinder_panels"):
        shutil.copytree(ROOT / package, tmp_path / Path(package).name, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    circles = ("cinder/anim/_rigging", "cinder/input")
    for folder in circles:
        package = folder.replace("/", ".")
        hinted = f"from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import {package}._hen"
        write(tmp_path / folder, {"_hen.py": f"import {package}._egg", "_egg.py": hinted})
    write(tmp_path, {"cinder/brand_new/__init__.py": ""})
    # -S leaves out the editable install, which would lead to the real packages.
    paths = os.pathsep.join([str(tmp_path), sysconfig.get_path("purelib")])
    program = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    status, said = run(
        tmp_path, "-S", "-c", program, env=os.environ | {"PYTHONPATH": paths, "PYTHONUTF8": "1"}
    )
    assert status == 1
    assert set(re.findall(r"No cycles are allowed in (\S+)\.", said)) == {
        c.replace("/", ".") for c in circles
    }
    assert "cinder.brand_new" in said
