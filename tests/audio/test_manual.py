import re
import runpy
import shutil
from pathlib import Path


def test_the_examples_in_the_manual_run(tone, tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs" / "audio.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name in ("theme.wav", "hit.wav"):
        shutil.copy(tone, name)
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        Path("example.py").write_text(block, encoding="utf-8")
        runpy.run_path("example.py")
    assert Path("mix.wav").exists()
    assert "'target_family'>: 1" in capsys.readouterr().out
