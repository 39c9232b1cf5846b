"""Whole jobs, with no printing: the demo, a comparison, a chat, rules, watch and MCP."""
