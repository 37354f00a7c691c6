"""Opening a pretrained model and tracing 64 tokens: the time, the memory and the longest stall.

The work is done on a thread, as in the window. A stall is how long the main thread then had to wait
for the GIL. `published.py` runs this on a random model of Qwen3-0.6B's shape.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from explorer import model as ws
from explorer.model.compute.devices import require_torch
from tests.benchmarks.measuring import report


def watched(name, call):
    started = last = time.perf_counter()
    stall = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(call)
        while not running.done():
            time.sleep(0.002)
            now = time.perf_counter()
            stall, last = max(stall, now - last), now
    # ru_maxrss would start from the peak of the process that started this one.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**20
    report(name, f"{last - started:.1f} s, longest stall {stall:.2f} s, peak so far {peak:.2f} GB")
    return running.result()


if __name__ == "__main__":
    watched("importing torch", require_torch)
    network = watched("opening", lambda: ws.run(ws.load_network(sys.argv[1])))
    text = network.source.decode(network.source.read("She sat on the river bank. " * 20)[1][:64])
    tokens = len(network.source.read(text)[1])
    watched(f"tracing {tokens} tokens", lambda: ws.trace(network, text))
