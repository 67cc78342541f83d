"""Writes the example projects: python -m assets.generators.examples [FOLDER]"""

import sys
from pathlib import Path

from assets.generators.examples.courses import course
from assets.generators.examples.crowd import crowd
from assets.generators.examples.defaults import with_music
from assets.generators.examples.demos import ballpit, joints, ragdolls
from assets.generators.examples.impacts import impacts
from assets.generators.examples.moves import moves
from assets.generators.examples.playground import playground
from cinder.project._internal import validated, write_document
from cinder.takes import save_take


def main(folder: Path) -> None:
    for build in (playground, ballpit, joints, ragdolls, crowd, impacts, moves):
        document = with_music(build()) if build is playground else build()
        write_document(validated(document), folder / build.__name__)
        save_take(course(build.__name__), folder / build.__name__ / "takes" / "course.take")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2] / "examples")
