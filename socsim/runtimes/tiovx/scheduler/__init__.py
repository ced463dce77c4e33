"""TIOVX's scheduler. The rules are in docs/tiovx.md."""
