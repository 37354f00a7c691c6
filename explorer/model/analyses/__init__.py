"""Every question that a view can ask, as settings that give a result."""
