"""Draws the comparisons with peers as an SVG, for the manual."""

import math
from collections.abc import Mapping

# Each figure's label, and whether it is the peer's time over ours or the reverse.
_ROWS = {
    "crowd_vs_panda3d": ("Animating a crowd, against Panda3D", 1),
    "import_vs_panda3d": ("Importing a character, against panda3d-gltf", 1),
    "boxes_vs_panda3d": ("2,000 boxes, against Panda3D's Bullet", 1),
    "boxes_overhead": ("2,000 boxes, against bare Jolt in C++", -1),
    "rays_overhead": ("10,000 rays, against bare Jolt in C++", -1),
    "voices_overhead": ("128 voices, against bare miniaudio in C", -1),
    "characters_overhead": ("200 characters, against bare Jolt in C++", -1),
}
_WIDTH, _TOP, _ROW = 780, 48, 30
_EVEN, _DECADE = 400, 165  # where a ratio of one lies, and the pixels from there to ten


def chart(figures: Mapping[str, float]) -> str:
    rows = [(label, figures[name] ** power) for name, (label, power) in _ROWS.items() if name in figures]
    bottom = _TOP + _ROW * len(rows)
    parts = [
        f'<rect width="{_WIDTH}" height="{bottom + 32}" fill="#fff"/>',
        _text(12, 28, "Cinder's speed from Python, as a multiple of each peer's", 'font-weight="bold"'),
    ]
    for ratio in (0.5, 1, 2, 5, 10, 20, 50, 100):
        x, color = _x(ratio), "#555" if ratio == 1 else "#e2e2e2"
        parts.append(f'<path d="M{x} {_TOP - 4}V{bottom}" stroke="{color}"/>')
        parts.append(_text(x, bottom + 18, f"{ratio:g}", 'text-anchor="middle" fill="#555"'))
    for index, (label, ratio) in enumerate(rows):
        y, (left, right) = _TOP + _ROW * index, sorted((_EVEN, _x(ratio)))
        color = "#e2672f" if ratio >= 1 else "#7b8494"
        parts.append(f'<rect x="{left}" y="{y + 4}" width="{right - left}" height="20" fill="{color}"/>')
        parts += [_text(12, y + 19, label), _text(right + 6, y + 19, f"{ratio:#.2g}".rstrip(".") + "x")]
    size = f'width="{_WIDTH}" height="{bottom + 32}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    return "\n".join([head, *parts, "</svg>\n"])


def _x(ratio: float) -> int:
    return round(_EVEN + _DECADE * math.log10(ratio))


def _text(x: int, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'
