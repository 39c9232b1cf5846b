"""The tools that every loop, rule and MCP client calls. They stage changes and make none."""
