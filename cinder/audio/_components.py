"""What a scene's entities carry in order to sound and to hear."""

from typing import Annotated

from cinder._schema import AssetPath, Name, Settings, about, number
from cinder.audio._routes import Route
from cinder.audio._units import LOUDEST_DB, SILENT_DB
from cinder.audio._voice import Attenuation


class AudioSource(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A sound that starts when its entity appears, and moves with it."""

    path: Annotated[AssetPath, about("A sound file")]
    bus: Annotated[Name, about("The mixer's bus that it plays on")] = "master"
    volume_db: Annotated[float, number(SILENT_DB, LOUDEST_DB, "Its volume", "dB", slider=(-40, 6))] = 0.0
    pitch: Annotated[float, number(1 / 16, 16, "Its speed; 2 is an octave up", slider=(0.5, 2))] = 1.0
    loop: Annotated[bool, about("Start again at the end")] = True
    stream: Annotated[bool, about("Decode it as it plays, as suits music")] = False
    spatial: Annotated[bool, about("Hear it from its entity's place")] = True
    fade_in: Annotated[float, number(0, 3600, "From silence", "s", slider=(0, 5))] = 0.0
    priority: Annotated[int, number(-1000, 1000, "At a voice limit, the lowest is stolen first")] = 100
    attenuation: Attenuation = Attenuation()


class AudioListener(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """The ears. They face their entity's -Z."""

    doppler: Annotated[bool, about("Let its own speed bend the pitch of what it hears")] = True


class ImpactEmitter(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Makes an entity report its contacts, as their source."""

    stable_id: Annotated[int, number(0, 2**31 - 1, "Of two emitters that meet, the lower reports")] = 0
    route_map: Annotated[Name, about("Left out, the project's own routes")] | None = None


class NamedRoutes(Settings, frozen=True):
    """A route map that emitters can name."""

    id: Name
    routes: tuple[Route, ...] = ()


class PartMaterial(Settings, frozen=True, omit_defaults=True):
    """Binds some of a compound's parts, or of a mesh's triangles, to a material of their own."""

    material: Name
    first: Annotated[int, number(0, 2**31 - 1, "The first part, counted from zero")]
    count: Annotated[int, number(1, 2**31 - 1, "How many, from that one on")] = 1
