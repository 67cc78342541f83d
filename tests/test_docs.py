"""The docs' code runs as written, and their links and tables are true."""

import re
import runpy
import shutil
from pathlib import Path

import pytest

import cinder
from cinder.gltf import cook_model
from cinder.physics import CharacterSettings
from cinder.project import describe_fields, save_project

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


# The tutorial has a test of its own.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if code_in(page) and page.stem != "tutorial"], ids=lambda page: page.stem
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = save_project(cinder.load_project(), "my-game")
    for name in ("hero.glb", "Wave.glb"):
        shutil.copy(project.path_of(project.document.player.model), name)
    for name in ("theme.wav", "hit.wav"):
        shutil.copy(project.path_of(project.document.sound_paths()[0]), name)
    cook_model("hero.glb", "cooked")
    for number, block in enumerate(code_in(page)):
        script = tmp_path / f"example_{number}.py"
        script.write_text(block, encoding="utf-8")
        runpy.run_path(str(script))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_table_of_character_settings_follows_the_schema():
    rows = re.findall(
        r"^\| `(\w+)` \| (\S+).*\| (.*) \|$", (ROOT / "docs/character.md").read_text("utf-8"), re.MULTILINE
    )
    assert rows == [
        (field.name, str(field.default).lower().removesuffix(".0"), field.help)
        for field in describe_fields(CharacterSettings)
    ]
