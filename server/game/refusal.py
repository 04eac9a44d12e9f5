"""Why the game says no."""

from ..common.errors import InputError

NO_TOKEN = "Send the token from POST /register in the X-Agent-Token header."


class Refusal(InputError):
    """With the HTTP status that it stands for. A plain `InputError` stands for 400."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
