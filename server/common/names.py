"""The one rule for names that people give: to players, creatures, checkpoints and kept worlds.

Spaces and comparison follow the PRECIS nickname profile (RFC 8266). What is invisible is decided by Unicode's own
properties instead, because PRECIS would refuse ❤️, a family emoji and the dot in 约翰·史密斯.
"""

import unicodedata

import regex

from .errors import InputError, brief

LONGEST = 40  # characters

_UNSEEN = r"[\p{Cc}\p{Cs}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\u2800]"
# These shape the character before them: Persian and Indic letters, emoji, variants of kanji, and regional flags.
_SHAPING = r"[\p{Join_Control}\p{Variation_Selector}\U000e0020-\U000e007f]"
_FORBIDDEN = regex.compile(rf"(?<=^| |{_UNSEEN}(?<!{_SHAPING})){_SHAPING}+|(?!{_SHAPING}){_UNSEEN}")
_LEGIBLE = regex.compile(rf"(?!{_UNSEEN})[^\p{{M}} ]")


def checked_name(text: str, what: str = "A name", longest: int = LONGEST) -> str:
    """A new name as it is kept, composed and with plain single spaces; or an `InputError` that begins with `what`."""
    too_long = InputError(f"{what} can have {longest} characters at most.")
    if len(text := text.strip()) > 10 * longest:
        raise too_long
    name = unicodedata.normalize("NFC", regex.sub(r"\p{Zs}+", " ", text))
    if found := _FORBIDDEN.search(name):
        raise InputError(
            f"{what} cannot hold control or invisible characters, and {brief(name)} has U+{ord(found[0][0]):04X}."
        )
    if not _LEGIBLE.search(name):
        raise InputError(f"{what} cannot be blank.")
    if len(name) > longest:
        raise too_long
    return name


def cleaned_name(text: str) -> str:
    """A name from a file, which must open whatever it holds, less what the rule forbids. It may be empty."""
    words = _FORBIDDEN.sub("", regex.sub(r"\s", " ", text)).split()
    name = unicodedata.normalize("NFC", " ".join(words))
    return name if _LEGIBLE.search(name) else ""


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, spacing or invisible marks."""
    plain = unicodedata.normalize("NFKC", regex.sub(_UNSEEN, "", cleaned_name(name)))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())
