"""Opening a class folder of format 1, which kept answers in its register and a `results` file for each hand-out."""

from pathlib import Path

from pydantic import BaseModel

from ..habitats.evolution.recording import Run
from ..saves.session import Session
from .register import FILE, FORMAT, Handout, Register
from .work import AttemptFile, Work, set_aside

_WRITER = "format 1"


class _Words(BaseModel):
    prediction: str = ""
    answers: list[str] = []


class _Pupil(_Words):
    dealt: int = -1  # the hand-out that their world is from


class _Register(BaseModel):
    pupils: dict[str, _Pupil] = {}


class _Results(_Words, AttemptFile):
    handout: int
    title: str


def upgrade(register: Register, folder: Path) -> None:
    """The register is written last, so an upgrade that is cut short is simply done again."""
    present, titles = register.handout.number, {}
    for id, pupil in _Register.model_validate_json((folder / FILE).read_bytes()).pupils.items():
        work = Work(folder / "pupils" / id)
        work.folder.mkdir(parents=True, exist_ok=True)
        for path in work.folder.glob("results-*.json"):
            try:
                results = _Results.model_validate_json(path.read_bytes())
                attempt = results.attempt()
            except ValueError:
                set_aside(path)
                continue
            if results.handout < present:
                titles[results.handout] = results.title
                work.note((results.handout, 1), attempt)
                _copy_words(results, results.handout, work)
        _copy_words(pupil, present, work)
        work.flush()
        register.pupils[id].unlabelled = present if pupil.dealt == present else None
    register.earlier = [Handout(number=number, title=titles.get(number, "")) for number in range(present)]
    register.format = FORMAT
    register.write(folder)


def with_recording(session: Session, run: Run, unlabelled: int | None) -> Session:
    """A world of format 1 did not say whose run it was. It is the first attempt at the hand-out `unlabelled`."""
    past = session.facts.get("past", {})
    if "samples" not in past or (run.label["handout"], run.label["attempt"]) != (unlabelled, 1):
        return session
    recording = past["samples"] | run._asdict() | {"edits": [0] * past.get("byHand", 0)}
    return Session(session.facts | {"past": past | {"recording": recording}}, session.pieces)


def _copy_words(words: _Words, handout: int, work: Work) -> None:
    for question, text in enumerate([words.prediction, *words.answers]):
        if text and not work.text(handout, question):
            work.answer((handout, question), _WRITER, {_WRITER: 1}, text)
