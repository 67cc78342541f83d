"""Named collision layers."""

from typing import Annotated

from msgspec import Meta

from cinder._errors import BadValueError, quoted, suggest
from cinder._schema import Name, Settings

ALL_LAYERS = 0xFFFFFFFF


class LayerConfig(Settings, frozen=True):
    """Up to 32 collision layers, and the pairs of them that collide. A pair works in both directions.

    A body that names no layer goes in "static" or "moving", and a character in "character". Where that name
    is missing, a character tries "moving", and then the first layer is used.
    """

    layers: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=32)] = ("static", "moving", "character")
    pairs: tuple[tuple[Name, Name], ...] = (
        ("static", "moving"),
        ("static", "character"),
        ("moving", "moving"),
        ("moving", "character"),
        ("character", "character"),
    )

    def mask(self, *layers: str) -> int:
        """The 32-bit mask of these layers, for a query."""
        return sum({1 << self.index(layer) for layer in layers})

    def index(self, layer: str) -> int:
        """The place of a layer in `layers`, which is also its bit in a mask."""
        if layer not in self.layers:
            raise BadValueError(f"there is no layer {quoted(layer)}. {suggest(layer, self.layers)}")
        return self.layers.index(layer)


def collision_masks(config: LayerConfig) -> list[int]:
    """The mask of the layers that each of the 32 layers collides with."""
    for layer in config.layers:
        if config.layers.count(layer) > 1:
            raise BadValueError(f"the layer {quoted(layer)} is listed twice; remove or rename one")
    masks = [0] * 32
    for first, second in config.pairs:
        masks[config.index(first)] |= config.mask(second)
        masks[config.index(second)] |= config.mask(first)
    return masks


def layer_index(config: LayerConfig, chosen: str | None, *defaults: str) -> int:
    """The index of the chosen layer, or else of the first of `defaults` that exists, or else zero."""
    if chosen is not None:
        return config.index(chosen)
    return next((config.index(name) for name in defaults if name in config.layers), 0)


def character_layer(config: LayerConfig, chosen: str | None = None) -> int:
    """The index of the layer that a character goes in."""
    return layer_index(config, chosen, "character", "moving")
