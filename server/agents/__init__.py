"""What agents reach: tools over MCP and A2A. A module for each world holds its tools."""
