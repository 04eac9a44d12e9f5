"""A run as a film, encoded by FFmpeg."""

import contextlib
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from ..common.errors import InputError, writing
from ..common.installation import how_to_get
from ..saves.files import discard
from ..sim.engine import Simulation
from ..sim.records.provenance import in_words, provenance
from .picture import Scene, draw

FRAMES_A_SECOND = 30
_PIXELS = {".mp4": 1280, ".gif": 640}
_ENCODING = {
    ".mp4": "-f mp4 -vcodec libx264 -crf 15 -pix_fmt yuv420p -vf pad=ceil(iw/2)*2:ceil(ih/2)*2",
    ".gif": "-f gif -filter_complex split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none",
}
# Ctrl-C or a closed terminal must not reach the encoder, which finishes the film once its input ends.
_OWN_GROUP = 0
if sys.platform == "win32":
    _OWN_GROUP = subprocess.CREATE_NEW_PROCESS_GROUP


def check_movie(path: Path) -> None:
    if path.suffix.lower() not in _PIXELS:
        raise InputError(f"A movie's name must end in .mp4 or .gif, and {path.name} does not.")
    try:
        import imageio_ffmpeg  # noqa: F401
    except ImportError:
        raise InputError(f"A movie needs FFmpeg, from {how_to_get('movie')}") from None


@contextlib.contextmanager
def filming(sim: Simulation, path: Path) -> Iterator[Callable[[], None]]:
    """Gives a function that adds the world, as it then is, as one frame. Only a whole film takes the path."""
    check_movie(path)
    from imageio_ffmpeg import get_ffmpeg_exe

    kind, caption = path.suffix.lower(), in_words(provenance(sim))
    width, height = draw(Scene.of(sim), _PIXELS[kind]).size
    partial = path.resolve().with_name(f".{secrets.token_hex(6)}.partial")
    source = f"-v error -xerror -f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {FRAMES_A_SECOND} -i -"
    command = [get_ffmpeg_exe(), *source.split(), *_ENCODING[kind].split(), "-metadata", f"comment={caption}", partial]
    frames = 0

    def shoot() -> None:
        nonlocal frames
        assert encoder.stdin
        frames += 1
        try:
            encoder.stdin.write(draw(Scene.of(sim), _PIXELS[kind], caption=f"{caption}, tick {sim.tick:,}").tobytes())
        except OSError:
            raise failure() from None

    def failure() -> InputError:
        code = encoder.wait()
        complaints.seek(0)
        said = complaints.readline(200).decode(errors="replace").strip()
        return InputError(f"Cannot write {path}: FFmpeg failed ({said or f'status {code}'}). Is the disk full?")

    with tempfile.TemporaryFile() as complaints, contextlib.ExitStack() as stack:
        encoder = subprocess.Popen(
            command, stdin=subprocess.PIPE, stderr=complaints, start_new_session=True, creationflags=_OWN_GROUP
        )
        stack.callback(discard, partial)
        try:
            yield shoot
            if not frames:
                shoot()
        finally:
            encoder.communicate()
            if frames and not encoder.returncode:
                with writing(path):
                    partial.replace(path.resolve())
        if encoder.returncode:
            raise failure()
