"""Times torch.einsum for the GPU check.

Takes a device, the milliseconds for each timing, and workloads such as "ij,j->i float32 i=2 j=3".
Prints a line that describes PyTorch, or says why it cannot run, then the seconds for each workload.
"""

from __future__ import annotations

import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any


def median_seconds(call: Callable[[], None], duration: float) -> float:
    seconds: list[float] = []
    end = time.perf_counter() + duration
    while not seconds or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def time_workload(torch: Any, device: str, workload: str, duration: float) -> float:
    equation, dtype, *entries = workload.split()
    extents = {entry[0]: int(entry[2:]) for entry in entries}
    element = getattr(torch, dtype)
    drawn = torch.float32 if dtype.startswith("int") else element
    operands = [
        (100 * torch.rand([extents[label] for label in axes], dtype=drawn, device=device)).to(
            element
        )
        for axes in equation.split("->")[0].split(",")
    ]

    def call() -> None:
        # A permutation would otherwise be a view, and cost nothing.
        torch.einsum(equation, *operands).contiguous()
        if device != "cpu":
            torch.cuda.synchronize(device)

    call()
    median_seconds(call, duration)
    return median_seconds(call, duration)


def main() -> None:
    device, millis, *workloads = sys.argv[1:]
    if importlib.util.find_spec("torch") is None:
        print(f"not installed for {sys.executable}")
        return
    torch = importlib.import_module("torch")
    if device != "cpu" and not torch.cuda.is_available():
        print(f"{torch.__version__}, which cannot use CUDA here")
        return
    torch.backends.cuda.matmul.allow_tf32 = False
    name = "the CPU" if device == "cpu" else torch.cuda.get_device_name(device)
    planner = "with" if importlib.util.find_spec("opt_einsum") else "without"
    print(f"{torch.__version__} on {name}, TF32 off, {planner} opt_einsum")
    for workload in workloads:
        print(time_workload(torch, device, workload, int(millis) / 1000), flush=True)


if __name__ == "__main__":
    main()
