"""The Study panel: questions that go beyond one word's neighbours."""
