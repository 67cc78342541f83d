"""What the other packages of `cinder` may use of this one, beyond its public names. Games must not."""

from cinder.input._map import bindings_bytes

__all__ = ["bindings_bytes"]
