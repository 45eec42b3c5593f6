"""Turns typed text into plans. Pure functions, no sound."""
