"""A toolbox as the official SDK's server. Importing this takes a second."""

import base64
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from ..common.errors import InputError
from ..common.installation import version
from .tool import Illustrated, Reply, Toolbox, compact

Context = ServerRequestContext[Any]
Handler = Callable[[Context, str, dict[str, Any]], Awaitable[Reply | Illustrated | types.CallToolResult]]


def mcp_server(toolbox: Toolbox, handle: Handler) -> Server[Any]:
    listing = [
        types.Tool(
            name=name,
            description=tool.description,
            input_schema=tool.schema(),
            annotations=types.ToolAnnotations(read_only_hint=tool.reads_only, open_world_hint=False),
        )
        for name, tool in toolbox.tools.items()
    ]

    async def list_tools(_: Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listing)

    async def call_tool(context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await handle(context, call.name, call.arguments or {})
        except InputError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        return result if isinstance(result, types.CallToolResult) else _as_result(result)

    return Server(
        "terrarium",
        version=version(),
        instructions=toolbox.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _as_result(result: Reply | Illustrated) -> types.CallToolResult:
    reply, png = result if isinstance(result, Illustrated) else (result, b"")
    content: list[types.ContentBlock] = [types.TextContent(text=compact(reply))]
    if png:
        content.append(types.ImageContent(data=base64.b64encode(png).decode(), mime_type="image/png"))
    if "grid" in reply:  # inside JSON its line breaks are escaped, and its columns no longer line up
        rest = {key: value for key, value in reply.items() if key != "grid"}
        content = [types.TextContent(text=f"{compact(rest)}\n{reply['grid']}")]
    return types.CallToolResult(content=content, structured_content=reply)
