"""Calls whose arguments do not fit what they call."""
