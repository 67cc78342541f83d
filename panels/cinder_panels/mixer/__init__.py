"""The Mixer panel: a desk with a strip for each bus."""

from cinder_panels.mixer.panel import MixerPanel

__all__ = ["MixerPanel"]
