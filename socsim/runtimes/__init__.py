"""Runtimes: each decides when work is ready, and all of them run on the same simulation engine."""
