import pytest

from terrarium.evidence.live import serving


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def server(home):
    with serving(home, "--paused") as server:
        yield server.ready()


@pytest.fixture(scope="module")
def game_server(home):
    with serving(home, game=True) as server:
        yield server
