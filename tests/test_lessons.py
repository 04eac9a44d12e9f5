"""Lesson files, and the lessons that ship."""

import pytest
from typer.testing import CliRunner

from terrarium import InputError
from terrarium.cli import app
from terrarium.habitats.evolution.measures import MEASURES
from terrarium.lessons.effect import is_shown, outcomes
from terrarium.lessons.lesson import parse_lesson, read_lesson
from terrarium.lessons.shelf import SHIPPED, lesson_named, listing
from terrarium.lessons.size import check_lesson

TEXT = (SHIPPED / "variation.toml").read_text("utf-8")


@pytest.mark.parametrize("name", ["variation", "predators", "camouflage", "isolation", "display", "brain"])
def test_a_shipped_lesson_fits_a_class_and_shows_its_effect(name, data_folder):
    lesson = lesson_named(data_folder, name)
    check_lesson(lesson)
    assert lesson.run.ticks / (60 * lesson.run.speed) < 3 * 60
    assert is_shown(lesson, outcomes(lesson, 1))


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ('preset = "wild"', 'preset = "wlid"', "no preset 'wlid'"),
        ('preset = "wild"', "preset = “wild”", "straight quotes"),
        ("scale = 0.5", 'scale = "half"', "scale: input should be a valid number"),
        ("title = ", "```toml\ntitle = ", "line of backquotes"),
        ("scale = 0.5", "scale = 0,5", "0,5 is not a number here"),
        ("ticks = 8000", "ticks = 8\u00a0000", "8 000 is not a number here"),
        ("scale = 0.5", "scale\u200b = 0.5", "zero width space"),
        ("scale = 0.5", "scale = \u22120.5", "minus sign"),
        ("pop.injectFloor = 0", "pop.injectFlor = 0", "did you mean pop.injectFloor"),
        ("pop.injectFloor = 0", '"pop.injectFloor" = -1', "must be a number from 0"),
        ("founders = [{ count = 150,", "founders = [{ legs = 4, count = 150,", "no gene 'legs'"),
        ('name = "Mutation on"', 'name = "mutation OFF"', "Two groups"),
        ("knobs = { mutation.geneStd = 0,", "knobs = { mutation.geneStd = 7,", "geneStd must be"),
        ("speed = 1", "sped = 1", "no 'sped' here"),
        ("choices = [", "choices = [3,", "choices: input should be a valid string"),
        ('measure = "radius"', 'measure = "radios"', "did you mean radius"),
        ('lower = "Mutation on"', 'lower = "On"', "no group 'On'"),
    ],
)
def test_a_broken_lesson_names_its_line(good, bad, cause):
    line = TEXT[: TEXT.index(good)].count("\n") + 1
    with pytest.raises(InputError, match=f"mine.toml, line {line}: .*{cause}"):
        parse_lesson(TEXT.replace(good, bad), "mine.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_as_editors_save_it(encoding, tmp_path):
    (tmp_path / "a.toml").write_text(TEXT, encoding, newline="\r\n")
    assert read_lesson(tmp_path / "a.toml") == parse_lesson(TEXT, "")


def test_a_copy_is_offered_and_a_broken_one_says_why(data_folder):
    assert CliRunner().invoke(app, ["lessons", "--copy", "variation"]).exit_code == 0
    assert listing(data_folder)[-1]["name"] == "my-variation"
    (data_folder / "lessons" / "my-variation.toml").write_text('\ntitle = "Zoë"', "cp1252")
    assert "line 2: this is not UTF-8" in listing(data_folder)[-1]["error"]


def test_a_no_break_space_is_a_space():
    assert parse_lesson(TEXT.replace(" = ", "\u00a0= "), "") == parse_lesson(TEXT, "")


def test_the_list_tells_copies_apart_says_what_is_too_large_and_prints_no_escape(data_folder):
    (data_folder / "lessons").mkdir(parents=True)
    (data_folder / "lessons" / "large.toml").write_text(TEXT.replace("scale = 0.5", "scale = 2"), "utf-8")
    (data_folder / "lessons" / "red.toml").write_text(TEXT.replace('title = "', 'title = "\\u001b[31m'), "utf-8")
    large, red = listing(data_folder)[-2:]
    assert (large["title"], "aloneOnly" in red) == ("Natural selection needs variation (large)", False)
    printed = CliRunner().invoke(app, ["lessons"]).stdout
    assert "only be done alone. That world is too large for a class" in printed
    assert "\x1b" not in printed


def test_founders_are_a_species_and_nobody_is_none():
    lesson = parse_lesson(TEXT, "")
    sim = lesson.create(lesson.groups[0], 1)
    assert MEASURES["species"].of(sim, sim.creatures()) == 1
    sim.step(1000)
    sim.cull(sim.creatures()["id"] > 0)
    assert MEASURES["species"].of(sim, sim.creatures()) == 0
