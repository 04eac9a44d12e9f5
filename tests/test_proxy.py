"""Behind a real nginx on loopback, with a sub-path and TLS. Its settings are the manual's own."""

import contextlib
import os
import re
import shutil
import socket
import ssl
import subprocess

import httpx
import pytest
from starlette.datastructures import Headers

from terrarium import InputError
from terrarium.evidence.live import serving, wait_for
from terrarium.web.guard import Access
from tests.helpers import CLASSIC, ROOT

NAME = "school.example"  # never looked up: clients are sent to 127.0.0.1 and give it as their Host


@contextlib.contextmanager
def behind_nginx(folder, *arguments, **options):
    """Gives the server and its public address."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not (nginx and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs nginx and openssl: apt install nginx-light")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    public = f"https://{NAME}:{port}/terrarium/"
    key = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "key.pem", "-out", "cert.pem"]
    subprocess.run([*key, "-subj", f"/CN={NAME}"], cwd=folder, check=True, capture_output=True)
    with serving(folder / "data", *arguments, "--public-url", public, **options) as server:
        [recipe] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "proxy.md").read_text("utf-8"), re.DOTALL)
        temporary = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {temporary} server {{"
            f"listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;"
            f"{recipe.replace(':8000', f':{server.port}')} }} }}"
        )
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                wait_for((folder / "nginx.pid").exists, 20)
                yield server, public
            finally:
                process.terminate()


def client_of(public):
    unchecked = ssl.create_default_context()
    unchecked.check_hostname = False
    unchecked.verify_mode = ssl.CERT_NONE
    host = {"host": public.split("/")[2]}
    return httpx.Client(base_url=public.replace(NAME, "127.0.0.1"), headers=host, verify=unchecked, trust_env=False)


def test_a_proxied_visitor_only_watches_and_every_address_given_out_is_public(tmp_path):
    with behind_nginx(tmp_path, *CLASSIC, "--paused") as (server, public), client_of(public) as http:
        server.ready()
        save = http.get("api/world").content
        assert http.put("api/world", content=save).status_code == 403
        assert http.get("api/library").status_code == http.post("mcp").status_code == 403
        assert http.put("api/world", content=save, params={"token": server.token}).status_code == 200
        assert f"{public}a2a" in http.get(".well-known/agent-card.json").text
        assert http.get("game").headers["location"] == f"{public}game/"
        for headers in ({"host": "other.example"}, {"host": "192.0.2.7"}, {"origin": "https://other.example"}):
            assert http.get("api", headers=headers).status_code == 403


def test_the_game_alone_stands_behind_it_too(tmp_path):
    with behind_nginx(tmp_path, game=True) as (_, public), client_of(public) as http:
        wait_for(lambda: http.post("register").is_success)
        assert f"{public}a2a" in http.get(".well-known/agent-card.json").text


def test_a_proxy_that_the_server_was_not_told_of_brings_only_visitors(serve):
    url = serve(*CLASSIC, "--paused").url
    assert httpx.get(f"{url}/api/library", headers={"x-forwarded-for": "192.0.2.7"}, trust_env=False).status_code == 403


def test_the_public_origin_must_match_in_scheme_and_port():
    access = Access.for_host("127.0.0.1", "HTTPS://School.Example:443/a/b")
    assert str(access.public) == "https://school.example/a/b/"
    for host in (NAME, "127.0.0.1:8000"):  # nginx passes on either
        assert access.refusal(Headers({"host": host, "origin": f"https://{NAME}"})) is None
        for origin in (f"http://{NAME}", f"https://{NAME}:444", "null"):
            assert access.refusal(Headers({"host": host, "origin": origin}))


@pytest.mark.parametrize(
    "text", ["", NAME, "ftp://a/", "https://a:x/", "https://a/?b", "https://me@a/", "https://a b/"]
)
def test_a_bad_public_url_is_refused(text):
    with pytest.raises(InputError, match="such as https://"):
        Access.for_host("127.0.0.1", text)
