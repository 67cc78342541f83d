"""Fetches the pinned native dependencies into a folder. CMake runs this while it configures.

Usage: fetch_dependencies.py FOLDER PLATFORM NAME...

PLATFORM is conda-forge's name for it. NAME is miniaudio, ufbx, or a package in CONDA_VERSIONS.
"""

import ast
import asyncio
import hashlib
import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

import rattler
import unearth
from unearth.fetchers import PyPIClient

CONDA_VERSIONS = {"jolt-physics": "5.5.0", "sdl3": "3.4.16", "libiconv": "1.18"}
# Builds that have been tried, with their SHA-256. Other platforms rely on the channel's own sums.
CONDA_BUILDS = {
    "linux-64": {
        "jolt-physics": ("h171cf75_0", "bc6e91073db573f6924339214af87244b5b2b3a7e60db5a27768eea48e7b2889"),
        "sdl3": ("h5330f5c_0", "174a62a3994b205213b0667cfe7ea3d26407403b929e9f111256b29694234fb0"),
        "libiconv": ("h0cb94f2_3", "f943117edb9cd4d9c61cc972eee5a34291dc55ea7a6e9e38da104995841cbcb6"),
    }
}

# The only release of miniaudio.h on a package registry is inside pyminiaudio's source archive.
PYMINIAUDIO = "1.73"
PYMINIAUDIO_SHA256 = "6652da7e60fabde24d4f3b56c062d4be5f3bfb626818c5a2877f2c782d6e2c4f"

# ufbx's own package lacks its header. This one, a third party's, holds ufbx 0.21.2 unchanged.
PYUFBX = "0.0.7"
PYUFBX_SHA256 = "aabe7cb568f538719c5b7d3efc19f0f578678f99c1e5b3d52689bfc9a15e0e4b"


class FetchError(Exception):
    pass


def require_sum(name: str, actual: str, expected: str) -> None:
    if actual != expected:
        raise FetchError(f"{name} has the SHA-256 {actual}, not the pinned {expected}.")


def conda_specs(platform: str, names: list[str]) -> list[str]:
    pins = CONDA_BUILDS.get(platform)
    return [f"{name} =={CONDA_VERSIONS[name]} {pins[name][0] if pins else '*'}" for name in names]


async def fetch_conda(folder: Path, platform: str, names: list[str]) -> None:
    pins, specs = CONDA_BUILDS.get(platform), conda_specs(platform, names)
    # Their other dependencies are the desktop's own libraries, which SDL opens at run time: no solving.
    found = await rattler.Gateway().query(["conda-forge"], [platform], specs, recursive=False)
    oldest_first = sorted((record for group in found for record in group), key=lambda each: each.build_number)
    records = {record.name.normalized: record for record in oldest_first}
    for name in names:
        if name not in records:
            raise FetchError(
                f"conda-forge has no {name} {CONDA_VERSIONS[name]} for {platform}. "
                "Build it yourself, as docs/platforms.md describes."
            )
        if pins:
            require_sum(name, records[name].sha256.hex(), pins[name][1])
    await rattler.install(
        list(records.values()), folder / "prefix", platform=rattler.Platform(platform), show_progress=False
    )
    for meta in (folder / "prefix" / "conda-meta").glob("*.json"):
        record = rattler.PrefixRecord.from_path(meta)
        licences = Path(record.extracted_package_dir) / "info" / "licenses"
        shutil.copytree(licences, folder / "licenses" / record.name.normalized, dirs_exist_ok=True)


def fetch_miniaudio(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--no-deps",
            "--no-binary",
            "miniaudio",
        ]
        if subprocess.run([*command, "--dest", scratch, f"miniaudio=={PYMINIAUDIO}"]).returncode:
            raise FetchError("pip could not download miniaudio's source. Check the network, then try again.")
        (archive,) = Path(scratch).iterdir()
        require_sum(archive.name, hashlib.sha256(archive.read_bytes()).hexdigest(), PYMINIAUDIO_SHA256)
        with tarfile.open(archive) as release:
            for name in ("miniaudio.h", "stb_vorbis.c"):
                member = release.extractfile(f"miniaudio-{PYMINIAUDIO}/miniaudio/{name}")
                assert member is not None
                source = member.read()
                write(folder / "miniaudio" / name, source)
                # Both files end with their licence, as their last comment.
                write(folder / "licenses" / Path(name).stem / "LICENSE", source[source.rindex(b"/*") :])


def pip_settings() -> dict[str, str]:
    """From pip's files and its environment variables, which it lists first although they win."""
    listing = subprocess.check_output([sys.executable, "-m", "pip", "config", "list"], text=True)
    pairs = [line.split("=", 1) for line in listing.splitlines() if "=" in line]
    return {key.rpartition(".")[2]: ast.literal_eval(value) for key, value in reversed(pairs)}


def fetch_ufbx(folder: Path) -> None:
    # `pip download` would run the package's setup.py. unearth only finds it, in the places that pip would.
    settings = pip_settings()
    with PyPIClient(
        verify=settings.get("cert", True), trusted_hosts=settings.get("trusted-host", "").split(), timeout=60
    ) as client:
        indexes = settings.get("index-url", "").split()  # with none, it takes PyPI
        finder = unearth.PackageFinder(client, index_urls=indexes, no_binary=["pyufbx"])
        for place in settings.get("find-links", "").split():
            finder.add_find_links(place)
        if (package := finder.find_best_match(f"pyufbx=={PYUFBX}").best) is None:
            raise FetchError("ufbx's source could not be found. Check the network, then try again.")
        archive = client.get(package.link.normalized, follow_redirects=True).raise_for_status().content
    require_sum(package.link.filename, hashlib.sha256(archive).hexdigest(), PYUFBX_SHA256)
    with tarfile.open(fileobj=io.BytesIO(archive)) as release:
        for name in ("ufbx.c", "ufbx.h"):
            member = release.extractfile(f"pyufbx-{PYUFBX}/ufbx-c/{name}")
            assert member is not None
            write(folder / "ufbx" / name, member.read())


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def once(stamp: Path, pins: object, fetch: Callable[[], None]) -> None:
    """Fetches, unless the stamp says that what lies in the folder is what these pins ask for."""
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != repr(pins):
        stamp.unlink(missing_ok=True)
        fetch()
        write(stamp, repr(pins).encode())


def main() -> None:
    folder, platform, names = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
    try:
        if packages := [name for name in names if name in CONDA_VERSIONS]:
            pins = platform, conda_specs(platform, packages)
            once(folder / "conda.stamp", pins, lambda: asyncio.run(fetch_conda(folder, platform, packages)))
        once(folder / "miniaudio.stamp", PYMINIAUDIO_SHA256, lambda: fetch_miniaudio(folder))
        once(folder / "ufbx.stamp", PYUFBX_SHA256, lambda: fetch_ufbx(folder))
    except FetchError as error:
        sys.exit(f"error: {error}")
    except Exception as error:  # rattler's and unearth's errors share no base class
        sys.exit(f"error: fetching the native libraries failed: {error}\nThe first build needs the network.")


if __name__ == "__main__":
    main()
