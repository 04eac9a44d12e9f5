"""The lessons on offer: those that ship, and the teacher's own in the data folder. They are read afresh each time."""

from pathlib import Path
from typing import Any

from ..common.errors import InputError, unknown
from ..common.names import cleaned_name
from .lesson import Lesson, read_lesson
from .size import check_lesson

SHIPPED = Path(__file__).parent
_ORDER = ("variation", "predators", "camouflage", "isolation", "display", "brain")


def lesson_files(data: Path) -> dict[str, Path]:
    """By name. One's own takes the place of a shipped one of that name."""
    shipped = sorted(SHIPPED.glob("*.toml"), key=lambda path: _ORDER.index(path.stem))
    own = sorted(path for path in (data / "lessons").glob("[!.]*") if path.suffix.lower() == ".toml")
    return {path.stem: path for path in (*shipped, *own)}


def lesson_file(data: Path, name: str) -> Path:
    if name not in (files := lesson_files(data)):
        raise unknown("lesson", name, files)
    return files[name]


def lesson_named(data: Path, name: str) -> Lesson:
    return read_lesson(lesson_file(data, name))


def title_of(data: Path, name: str, lesson: Lesson) -> str:
    """One's own has its file's name too, since a copy begins with the original's title."""
    return cleaned_name(lesson.title if lesson_file(data, name).parent == SHIPPED else f"{lesson.title} ({name})")


def listing(data: Path) -> list[dict[str, Any]]:
    """A broken one is listed with its error, so that whoever edited it finds out why."""
    found = []
    for name, path in lesson_files(data).items():
        entry: dict[str, Any] = {"name": name}
        try:
            lesson = read_lesson(path)
            entry |= lesson.told(with_notes=True) | {"title": title_of(data, name, lesson)}
            check_lesson(lesson)
        except InputError as error:
            entry["aloneOnly" if "title" in entry else "error"] = str(error)
        found.append(entry)
    return found
