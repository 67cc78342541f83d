"""launch.py's own decisions. The build itself is what every other test runs on."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def checkout(tmp_path):
    for name in ("launch.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "native").mkdir()
    (tmp_path / "native" / "a.cpp").write_text("int a;")
    return tmp_path


@pytest.fixture
def launch(checkout):
    spec = importlib.util.spec_from_file_location("launch_copy", checkout / "launch.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.VENV.mkdir()
    module.has_compiler = lambda: True
    return module


@pytest.mark.parametrize("has_stub", [False, True])
def test_without_a_compiler_it_says_what_to_install_and_makes_nothing(checkout, has_stub):
    if has_stub:  # as on a Mac without its tools
        (checkout / "c++").write_text("#!/bin/sh\necho No developer tools were found; exit 1")
        (checkout / "c++").chmod(0o755)
    environment = {name: value for name, value in os.environ.items() if name != "CXX"}
    environment |= {"PATH": str(checkout), "PROGRAMFILES(X86)": str(checkout)}
    done = subprocess.run(
        [sys.executable, checkout / "launch.py"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert done.stderr.startswith("error: no C++ compiler was found. Install one (")
    assert not (checkout / ".venv").exists()


def test_it_builds_again_only_after_a_change_or_a_failure(checkout, launch, monkeypatch):
    builds, source = [], checkout / "native" / "a.cpp"

    def compile_it(*command, failure):
        builds.append(source.read_text())
        if "broken" in builds[-1]:
            raise launch.SetupError(failure)

    monkeypatch.setattr(launch, "run_logged", compile_it)
    launch.build()
    source.touch()
    launch.build()
    assert builds == ["int a;"]
    source.write_text("broken")
    for _ in range(2):
        with pytest.raises(launch.SetupError):
            launch.build()
    source.write_text("int b;")
    launch.build()
    assert builds == ["int a;", "broken", "broken", "int b;"]


def test_it_installs_again_when_a_module_becomes_a_package(checkout, launch, monkeypatch):
    installs = []
    monkeypatch.setattr(launch, "run_logged", lambda *command, failure: installs.append(command))
    folder = checkout / "app" / "cinder_app"
    folder.mkdir(parents=True)
    (folder / "window.py").touch()
    launch.build()
    (folder / "window.py").write_text("size = 1")
    (folder / "menus.py").touch()
    launch.build()
    assert len(installs) == 1
    (folder / "window").mkdir()
    (folder / "window.py").rename(folder / "window" / "__init__.py")
    launch.build()
    assert len(installs) == 2
