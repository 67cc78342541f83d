"""Guesses as rows that correct them, each with its confidence. The doubtful come first."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import get_args, get_type_hints

from imgui_bundle import ImVec4, imgui

from cinder import printable
from cinder.anim import HUMANOID_SLOTS, MappedBone
from cinder.project import Fit, FittedClip, Guess
from cinder_panels import widgets
from cinder_panels.fit.bones import NONE, Bones, own_map, slot_title
from cinder_panels.state.fitting import Fitting, Value
from cinder_panels.text.fit import DOUBTFUL
from cinder_panels.widgets import clip_picker, controls, theme
from cinder_panels.widgets.clip_picker import ClipList

ROLES = get_args(get_type_hints(FittedClip)["role"])
_AGAIN = "(guess again)"
_CONFIDENCE = 2.5  # in ems
_dragged: dict[str, float] = {}


@dataclass(frozen=True)
class Row:
    """One guess as a row of a `GuessForm`."""

    guess: str
    title: str
    control: Callable[[float], None] | None = None
    """Draws the row's widget, given its width."""
    value: Value = None
    """The correction that would confirm the guess."""


def guesses_of(fit: Fit) -> dict[str, Guess]:
    """Returns a fit's guesses by name, including those of the character's bones."""
    bones = {slot: Guess(slot, each.confidence) for slot, each in own_map(fit).items() if fit.bone_map}
    return bones | {each.name: each for each in fit.guesses}


def page_of(guess: str) -> str:
    """Returns the page of the Fit panel that shows a guess."""
    return "Clips" if " of " in guess or guess.partition(" ")[0] in (*ROLES, "match") else "Body"


def doubtful_pages(fit: Fit | None) -> set[str]:
    """Returns the pages that have a doubtful guess which the user has not corrected."""
    if fit is None:
        return set()
    told = {each.guess for each in fit.corrections}
    return {
        page_of(name)
        for name, each in guesses_of(fit).items()
        if each.confidence < DOUBTFUL and name not in told
    }


class GuessForm:
    """Draws a fit's guesses for one frame, and sends each change as a correction."""

    def __init__(self, fit: Fit, fitting: Fitting, name: str = "fit", label: float = 6.9) -> None:
        """`label` is the width of the rows' titles, in ems."""
        self._label = label
        self._fitting, self._guesses, self._name = fitting, guesses_of(fit), name
        self._told = {each.guess for each in fit.corrections}

    def is_doubtful(self, guess: str) -> bool:
        """Returns whether a guess has low confidence and has not been corrected."""
        return (
            guess not in self._told and guess in self._guesses and self._guesses[guess].confidence < DOUBTFUL
        )

    def draw_doubts(self, page: str, rows: Iterable[Row]) -> None:
        """Draws a page's doubtful guesses with their reasons, even those that `rows` lacks."""
        known = {row.guess: row for row in rows}
        names = [name for name in self._guesses if page_of(name) == page and self.is_doubtful(name)]
        if names:
            with widgets.colors(text=theme.AMBER):
                imgui.separator_text(f"{controls.WARNING} Check {'these' if names[1:] else 'this'}")
        for name in sorted(names, key=lambda name: name in HUMANOID_SLOTS):
            row, guess = known.get(name) or Row(name, name[:1].upper() + name[1:]), self._guesses[name]
            self._draw(row)
            if guess.reason:
                widgets.note(printable(guess.reason[:1].upper() + guess.reason[1:]), theme.AMBER)
            if guess.offer is not None:
                text = _offer_text(guess)
                if widgets.button(text, f"offer {name}", on=True, width=_button_width(text)):
                    is_node = name in HUMANOID_SLOTS and not isinstance(guess.offer, str)
                    self._fitting.correct(name, int(guess.offer) if is_node else guess.offer)
            if row.value is not None and (guess.reason or guess.offer is not None):
                if guess.offer is not None:
                    controls.wrap_for("Keep the guess")
                if widgets.button("Keep the guess", f"keep {name}", tip="Keep this, and stop asking."):
                    self._fitting.correct(name, row.value)
                imgui.spacing()

    def draw_rest(self, heading: str, columns: tuple[str, str], rows: Iterable[Row]) -> None:
        """Draws the rows that are not doubtful, under a heading and those of their first two columns."""
        controls.heading(heading)
        gap, label = imgui.get_style().item_spacing.x, widgets.em(self._label)
        controls.column_headings(
            (columns[0], label - gap, ""),
            (columns[1], controls.room() - label - confidence_width() - gap + widgets.em(0.5), ""),
            (
                "Sure",
                widgets.em(1.8),
                "How sure Cinder is of its guess. What you have corrected is marked as yours.",
            ),
        )
        for row in rows:
            if not self.is_doubtful(row.guess):
                self._draw(row)

    def choice(
        self,
        guess: str,
        shown: str,
        options: Mapping[str, float | str],
        width: float,
        color: ImVec4 | None = None,
        hint: str = "",
        clips: ClipList | None = None,
    ) -> None:
        """Draws a dropdown that corrects a guess. Given the `clips`, it is a clip picker."""
        texts = [*([_AGAIN] if guess in self._told else []), *options]
        color = color or (theme.DIM if shown == NONE and guess not in self._told else self._color(guess))
        name, details = f"{self._name} {guess}", clip_picker.details(clips, texts) if clips else None
        if (picked := controls.choice(name, shown, texts, width, color, details)) is not None:
            self._fitting.correct(guess, options.get(texts[picked]))
        widgets.tooltip(printable(shown), hint)

    def bone(self, guess: str, present: MappedBone | None, bones: Bones, width: float) -> None:
        """Draws a dropdown of bones that corrects a slot."""
        guessed = present if guess not in self._told else None
        color = theme.AMBER if guessed and guessed.confidence < DOUBTFUL else None
        hint = f"The guess is {guessed.confidence:.0%} sure." if guessed else ""
        self.choice(
            guess,
            bones.label(present.bone if present else None),
            {NONE: ""} | bones.options,
            width,
            color,
            hint,
        )

    def number(self, guess: str, value: float, form: str, limits: tuple[float, float], width: float) -> None:
        """Draws a number that corrects a guess when its drag ends, since each correction is a whole fit."""
        is_told = guess in self._told
        tip = "You corrected this. Right-click to guess again." if is_told else "A guess. Drag to correct it."
        with widgets.colors(text=self._color(guess)):
            moved = controls.number_box(f"{self._name} {guess}", _dragged.get(guess, value), width, form, tip)
        if moved is not None:
            _dragged[guess] = min(max(moved, limits[0]), limits[1])
        if not imgui.is_item_active() and guess in _dragged:
            self._fitting.correct(guess, _dragged.pop(guess))
        elif is_told and imgui.is_item_clicked(imgui.MouseButton_.right):
            self._fitting.correct(guess, None)

    def confidence(self, guess: str, share: float | None) -> None:
        """Draws a guess's confidence at the end of its row, or "yours" if it was corrected."""
        at, width = imgui.get_cursor_screen_pos(), widgets.em(_CONFIDENCE)
        imgui.dummy((width, imgui.get_frame_height()))
        if guess in self._told:
            text, color, tip = "yours", theme.GREEN, "You set this. It is kept when you fit again."
        elif share is not None:
            text, color, tip = (
                f"{share:.0%}",
                theme.AMBER if share < DOUBTFUL else theme.DIM,
                "How sure the guess is.",
            )
        else:
            return
        widgets.mark(f"{self._name} confidence {guess}")
        widgets.tooltip(tip)
        with widgets.small_font():
            widgets.draw_text(
                text, at.x + width, at.y + (imgui.get_item_rect_size().y - widgets.em()) / 2, color, 1
            )

    def _color(self, guess: str) -> ImVec4:
        return theme.GREEN if guess in self._told else theme.TEXT

    def _draw(self, row: Row) -> None:
        start, room, title = (
            imgui.get_cursor_pos_x(),
            controls.room() - confidence_width(),
            printable(row.title),
        )
        width = widgets.em(self._label) if row.control else room
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(widgets.elided(title, width))
        widgets.tooltip(title, f"On the command line, --correct calls it {printable(row.guess)}.")
        if row.control:
            imgui.same_line(start + width)
            row.control(room - width)
        imgui.same_line(start + room)
        guess = self._guesses.get(row.guess)
        self.confidence(row.guess, guess.confidence if guess else None)


def confidence_width() -> float:
    """Returns the width in pixels that the confidence takes in a row."""
    return widgets.em(_CONFIDENCE)


def _offer_text(guess: Guess) -> str:
    match guess.name, guess.offer:
        case "up", _:
            return "Stand it up"
        case "facing_degrees", _:
            return "Turn it"
        case "height", int() | float() as metres:
            return f"Make it {metres:g} m tall"
        case name, "":
            return f"It has no {slot_title(name).lower()}" if name in HUMANOID_SLOTS else "Use none"
        case _, offer:
            return f"Use {printable(offer)}" if isinstance(offer, str) else f"Use {offer:g}"


def _button_width(text: str) -> float:
    return min(imgui.calc_text_size(text).x + widgets.em(1), controls.room())
