"""The components with which an entity makes sounds or hears them."""

from typing import Annotated

from cinder._schema import Name, Settings, SoundPath, about, number
from cinder.audio._routes import Route
from cinder.audio._units import LOUDEST_DB, SILENT_DB
from cinder.audio._voice import Attenuation


class AudioSource(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A sound that starts when its entity appears, and moves with it."""

    path: Annotated[SoundPath, about("The sound file to play")]
    bus: Annotated[Name, about("The mixer bus that the sound plays on")] = "master"
    volume_db: Annotated[
        float, number(SILENT_DB, LOUDEST_DB, "The sound's volume", "dB", slider=(-40, 6))
    ] = 0.0
    pitch: Annotated[float, number(1 / 16, 16, "The playback speed; 2 is an octave up", slider=(0.5, 2))] = (
        1.0
    )
    loop: Annotated[bool, about("Start the sound again when it ends")] = True
    stream: Annotated[bool, about("Decode the file as it plays, which suits music")] = False
    spatial: Annotated[bool, about("Pan and fade the sound by its entity's position")] = True
    fade_in: Annotated[float, number(0, 3600, "How long the sound takes to fade in", "s", slider=(0, 5))] = (
        0.0
    )
    priority: Annotated[
        int, number(-1000, 1000, "At a voice limit, the lowest priority is cut off first")
    ] = 100
    attenuation: Attenuation = Attenuation()


class AudioListener(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Makes an entity the place from which sounds are heard. The listener faces the entity's -Z."""

    doppler: Annotated[bool, about("Let the listener's own speed bend the pitch of what it hears")] = True


class ImpactEmitter(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Makes an entity report its contacts as impacts, with itself as the source."""

    stable_id: Annotated[
        int, number(0, 2**31 - 1, "When two emitters meet, the one with the lower ID reports")
    ] = 0
    route_map: Annotated[Name, about("The route map to use; by default the project's own")] | None = None


class NamedRoutes(Settings, frozen=True):
    """A route map with an ID, by which emitters can choose it."""

    id: Name
    routes: tuple[Route, ...] = ()


class PartMaterial(Settings, frozen=True, omit_defaults=True):
    """Binds some of a compound's parts, or of a mesh's triangles, to a material of their own."""

    material: Name
    first: Annotated[int, number(0, 2**31 - 1, "The first part that has this material, counted from zero")]
    count: Annotated[int, number(1, 2**31 - 1, "How many parts in a row have this material")] = 1
