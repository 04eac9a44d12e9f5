"""A run as a film, encoded by FFmpeg."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from ..common.errors import InputError
from ..common.installation import how_to_get
from ..sim.engine import Simulation
from ..sim.records.provenance import in_words, provenance
from .picture import Scene, draw

FRAMES_A_SECOND = 30
_PIXELS = {".mp4": 1280, ".gif": 640}
_GIF_PALETTE = ["-filter_complex", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none"]


def check_movie(path: Path) -> None:
    if path.suffix.lower() not in _PIXELS:
        raise InputError(f"A movie's name must end in .mp4 or .gif, and {path.name} does not.")
    try:
        import imageio_ffmpeg  # noqa: F401
    except ImportError:
        raise InputError(f"A movie needs FFmpeg, from {how_to_get('movie')}") from None


@contextlib.contextmanager
def filming(sim: Simulation, path: Path) -> Iterator[Callable[[], None]]:
    """Gives a function that adds the world, as it then is, as one frame."""
    check_movie(path)
    from imageio_ffmpeg import write_frames

    pixels, caption = _PIXELS[path.suffix.lower()], in_words(provenance(sim))
    size = draw(Scene.of(sim), pixels).size
    options = {"output_params": ["-metadata", f"comment={caption}"], "quality": 7}
    if path.suffix.lower() == ".gif":
        options = {"output_params": _GIF_PALETTE, "codec": "gif", "pix_fmt_out": "pal8", "quality": None}
    encoder = write_frames(str(path.resolve()), size, fps=FRAMES_A_SECOND, macro_block_size=2, **options)
    encoder.send(None)

    def shoot() -> None:
        try:
            encoder.send(draw(Scene.of(sim), pixels, caption=f"{caption}, tick {sim.tick:,}").tobytes())
        except OSError as error:
            raise InputError(f"Cannot write {path}: FFmpeg stopped. Is the disk full?") from error

    with contextlib.closing(encoder):
        yield shoot
