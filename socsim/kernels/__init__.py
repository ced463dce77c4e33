"""Kernels: functions from arrays to arrays. Each is declared once, and none deals with time."""
