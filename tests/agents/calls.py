import asyncio
import json

import anyio


async def call(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    if tool != "observe_world":
        assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def refusal(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def cancelled_under_way(client, tool, /, **arguments):
    """Makes a long call, and cancels it once it reports some progress."""
    with anyio.CancelScope() as scope:

        async def on_progress(done, total, words):
            if 0 < done < total:
                scope.cancel()

        await client.call_tool(tool, arguments, progress_callback=on_progress)
    assert scope.cancelled_caught


async def settled(probe):
    """What `probe` returns, once that stays the same."""
    last = None
    while (now := await probe()) != last:
        last = now
        await asyncio.sleep(0.25)
    return now
