"""The course's one visual language: a palette, HTML templates, and views that draw themselves."""

from cflesson.display.rendering import View, escape_controls, number, render

__all__ = ["View", "escape_controls", "number", "render"]
