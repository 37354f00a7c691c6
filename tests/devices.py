"""Where the tests of a trainer run."""

import pytest

from explorer.model.compute.devices import available_gpu

GPU = available_gpu()
NEEDS_GPU = pytest.mark.skipif(not GPU, reason="no GPU")
NEEDS_CUDA = pytest.mark.skipif(GPU != "cuda", reason="no NVIDIA GPU")
EVERYWHERE = [
    pytest.param({"backend": "kernel", "device": "cpu"}, id="kernel"),
    pytest.param({"backend": "torch", "device": "cpu"}, id="torch"),
    pytest.param({"backend": "torch", "device": GPU}, id="gpu-torch", marks=NEEDS_GPU),
    pytest.param({"backend": "cuda", "device": GPU}, id="gpu-cuda", marks=NEEDS_CUDA),
]
ON_CPU = EVERYWHERE[:2]
