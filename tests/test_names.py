import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from terrarium import InputError
from terrarium.common.names import checked_name, cleaned_name, name_key
from terrarium.game.service import Game
from terrarium.sim.brain.genome import from_document
from terrarium.sim.records.exports import newick
from terrarium.sim.records.taxonomy import Taxonomy

FAMILY = "👨\u200d👩\u200d👧"
ENGLAND = "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"
PERSIAN = "\u0645\u062d\u0645\u062f\u200c\u0631\u0636\u0627"


@pytest.mark.parametrize("name", ["Zoë", FAMILY, ENGLAND, PERSIAN, "❤️\u200d🔥", "约翰·史密斯", "葛\U000e0100城", "x²"])
def test_a_name_in_any_script_is_kept_as_it_is(name):
    assert checked_name(name) == cleaned_name(name) == name


@pytest.mark.parametrize(
    ("typed", "kept"), [("山田\u3000太郎", "山田 太郎"), (" Ada\xa0 King\n", "Ada King"), ("Zoe\u0308", "Zoë")]
)
def test_spaces_and_accents_have_one_form(typed, kept):
    assert checked_name(typed) == cleaned_name(typed) == kept


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("\u3164", "U\\+3164"),
        ("a\0b", "U\\+0000"),
        ("a\nb", "U\\+000A"),
        ("a\u202eb", "U\\+202E"),
        ("\u200d", "U\\+200D"),
        ("\ud800", "U\\+D800"),
        ("\u0301", "blank"),
        ("\u3000", "blank"),
        ("x" * 41, "40 characters"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(name, why):
    with pytest.raises(InputError, match=why):
        checked_name(name)


@given(st.text("aë \0\x1b\t\u3000\u3164\u200d\ufe0f\u0301\u202e👨", max_size=12))
def test_a_cleaned_name_meets_the_rule(text):
    if name := cleaned_name(text):
        assert checked_name(name) == name


def test_names_compare_without_case_width_or_marks():
    assert name_key("ZOE\u0308") == name_key("zoë") != name_key("zoe")
    assert name_key("\uff2co\u200dcal") == "local"


def test_players_follow_the_rule_and_cannot_pass_for_the_command_line(data_folder):
    with contextlib.closing(Game(data_folder)) as game:
        assert game.register({"name": "山田\u3000太郎"})["name"] == "山田 太郎"
        for name, why in (("\u3164", "invisible"), ("local", "command line"), ("\uff2cOCAL", "command line")):
            with pytest.raises(InputError, match=why):
                game.register({"name": name})


def test_a_stored_creature_opens_and_its_control_characters_go_no_further():
    genes = {"diet": 0.1, "radius": 4.0, "range": 100.0, "fov": 2.0, "hue": 0.0}
    file = {"magic": "terrarium-creature", "format": 1, "genes": genes, "hidden": 1, "weights": [0.0] * 37}
    assert from_document(file | {"name": "Zo\0ë\x1b"})[1] == "Zoë"
    taxonomy = Taxonomy()
    taxonomy.add(0, 1, 0, 0.1, 4.0, "Zo\0ë\x1b", {})
    assert newick(taxonomy, 5) == "(('Zoë':5):0)'founder stock';\n"
