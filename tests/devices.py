"""Where the tests of a trainer run."""

import pytest

from explorer.model.devices import available_gpu

GPU = available_gpu()
NEEDS_GPU = pytest.mark.skipif(not GPU, reason="no GPU")
ON_GPU = pytest.param({"backend": "torch", "device": GPU}, id="gpu", marks=NEEDS_GPU)
ON_CPU = [pytest.param({"backend": each, "device": "cpu"}, id=each) for each in ("kernel", "torch")]
