"""The size of a roadmap unless another is asked for. Apart, so that the commands start without networkx."""

DEFAULT_DEPTH = 3
DEFAULT_NODES = 30
