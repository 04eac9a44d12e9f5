"""A live world over HTTP: its status, and its save file down and up."""

import asyncio
import contextlib
import io
import tempfile
from collections.abc import Iterator

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from .. import saves
from ..live.dispatcher import PERSON
from ..live.habitat import Builder
from ..live.runner import Runner
from ..saves.envelope import NotASave, too_large
from ..saves.json_process import decode_aside

_IN_MEMORY = 64 * 2**20  # larger files wait on disk; smaller ones must get out even when the disk is full


class WorldApi:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._copying = asyncio.Lock()  # one spare copy of a large world at a time

    async def status(self, _: Request) -> Response:
        runner = self._runner
        return JSONResponse(await asyncio.wrap_future(runner.status()) if runner.ready else runner.pulse())

    async def download(self, _: Request) -> Response:
        with contextlib.ExitStack() as stack:
            file = stack.enter_context(_spool())
            async with self._copying:
                copy = self._runner.call(lambda habitat: (habitat.dump(), f"{habitat.label}-tick-{habitat.tick}"))
                save, name = await asyncio.wrap_future(copy)
                await run_in_threadpool(saves.write_stream, save, file)
            stack.pop_all()
        headers = {
            "content-length": str(file.tell()),
            "content-disposition": f'attachment; filename="{name}.terrarium"',
        }
        return StreamingResponse(_drain(file), headers=headers, media_type="application/octet-stream")

    async def upload(self, request: Request) -> Response:
        oversized = JSONResponse({"error": str(too_large())}, 413)
        if int(request.headers.get("content-length", 0)) > saves.MAX_BYTES:
            return oversized
        with _spool() as file:
            try:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > saves.MAX_BYTES:
                        return oversized
                    file.write(chunk)
            except ClientDisconnect:
                return Response(status_code=400)
            async with self._copying:
                build = await run_in_threadpool(self._open, file)
                source = PERSON if "paused" in request.query_params else "HTTP"
                return JSONResponse(await asyncio.wrap_future(self._runner.load(build, source)))

    def _open(self, file: io.BufferedIOBase) -> Builder:
        kind = self._runner.kind
        try:
            return kind.opener(saves.read_stream(file, decode_aside))
        except NotASave:
            if not kind.importer:
                raise
        file.seek(0)
        return kind.importer(file)


def _spool() -> io.BufferedIOBase:
    return tempfile.SpooledTemporaryFile(_IN_MEMORY)  # type: ignore[return-value]


def _drain(file: io.BufferedIOBase) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(2**20):
            yield chunk
