"""Uses the sandbox at random, as an impatient person might."""

import math
import random

from cinder_panels import widgets

_WORDS = ("a##b", "100%s", '"q"', "走る", "", "0", "-1", "1e9", "2.5", "nan", "Walk")
_KEYS = ("W", "Space", "L", "Escape", "Enter", "Delete", "F2", "F9", "1", "2", "3", "4")
_CHORDS = "ZZZYDFGEBLPR"
# These write outside the project, leak on purpose, or end the run.
_SHUNNED = (
    "File",
    "Examples",
    "Quit",
    "Save as",
    "save elsewhere",
    "Open…",
    "Import",
    "import",
    "Reset the layout",
    "leak",
)


class Monkey:
    def __init__(self, ui, seed, within=None):
        """`within` is the left, top, right and bottom of the part of the window to keep to, while it can."""
        self._within = within
        self.ui, self.dice, self.done = ui, random.Random(seed), []
        self._uses = {}

    def act(self):
        moves = (self._click, self._drag, self._type, self._key, self._command, self._scroll, self._wait)
        self.dice.choices(moves, (10, 3, 1.5, 3, 2, 1, 1))[0]()

    def _do(self, verb, *args, **options):
        self.done.append((verb, *args))
        getattr(self.ui, verb)(*args, **options)

    def _widget(self):
        """The less it has been used, the likelier."""
        names = sorted(name for name in widgets.marks if not any(word in name for word in _SHUNNED))
        names = [name for name in names if self._is_within(name)] or names
        name = self.dice.choices(names, [1 / (1 + self._uses.get(each, 0)) ** 2 for each in names])[0]
        self._uses[name] = self._uses.get(name, 0) + 1
        return name

    def _is_within(self, name):
        left, top, right, bottom = self._within or (-math.inf, -math.inf, math.inf, math.inf)
        return left <= widgets.marks[name][0] < right and top <= widgets.marks[name][1] < bottom

    def _place(self):
        return round(self.dice.uniform(0.05, 0.95), 2), round(self.dice.uniform(0.1, 0.9), 2)

    def _click(self):
        name = self._widget()
        self._do("click", name, *self._place(), self.dice.choices(("Left", "Right"), (12, 1))[0])

    def _drag(self):
        name = "viewport" if "viewport" in widgets.marks and self.dice.random() < 0.2 else self._widget()
        self._do("drag", name, self._place(), self._place(), (self.dice.uniform(-1, 2), self.dice.random()))

    def _type(self):
        self._do("key", "LeftCtrl", True)
        self._do("click", self._widget())
        self._do("key", "LeftCtrl", False)
        self._do("type", self.dice.choice(_WORDS))
        self._do("press", "Enter")

    def _key(self):
        if self.dice.random() < 0.5:
            self._do("press", self.dice.choice(_KEYS))
        else:
            self._do("press", "LeftCtrl", self.dice.choice(_CHORDS))

    def _command(self):
        offered = [
            each
            for each in self.ui.sandbox.commands()
            if each.enabled and not any(word in f"{each.menu} {each.text}" for word in _SHUNNED)
        ]
        command = self.dice.choice(offered)
        self.done.append(("command", command.text))
        self.ui.sandbox.menus.run(command)
        self.ui.frames(2)

    def _scroll(self):
        self._do("point_at", self._widget())
        self._do("scroll", self.dice.choice((-8, -3, 4)))

    def _wait(self):
        self._do("hold", self.dice.choice(_KEYS[:3]), seconds=0.25)
