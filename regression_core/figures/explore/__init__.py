"""The Explore picture and the words that go with it, for the dashboard and the reports."""

from regression_core.figures.explore.scene import exact_scene, explore_scene

__all__ = ["exact_scene", "explore_scene"]
