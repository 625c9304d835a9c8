"""Times workloads in NumPy or PyTorch, for the benchmark suite.

Prints the library's version and then the seconds a call for each workload, one to a line.
Prints nothing if the library is not installed.
"""

import argparse
import importlib
import importlib.util
import math
import statistics
import time
from collections.abc import Callable
from typing import Any

Call = Callable[[], object]
Shapes = list[tuple[int, ...]]

# Past this many terms NumPy's single loop nest is too slow to be worth trying.
MOST_UNPLANNED_TERMS = 2e7


def numpy_calls(np: Any, equation: str, shapes: Shapes, terms: int) -> list[Call]:
    """With a path that is found beforehand, and without one where that can be faster."""
    random = np.random.default_rng(1)
    operands = [random.random(shape, np.float32) for shape in shapes]
    path = np.einsum_path(equation, *operands, optimize=("optimal", terms))[0]

    def call(optimize: object) -> Call:
        return lambda: np.ascontiguousarray(np.einsum(equation, *operands, optimize=optimize))

    return [call(path), call(False)] if terms <= MOST_UNPLANNED_TERMS else [call(path)]


def torch_calls(torch: Any, equation: str, shapes: Shapes, _terms: int) -> list[Call]:
    operands = [torch.rand(shape) for shape in shapes]
    return [lambda: torch.einsum(equation, *operands).contiguous()]


def mean_seconds(call: Call, duration: float) -> float:
    start = time.perf_counter()
    calls = 0
    while (elapsed := time.perf_counter() - start) < duration or calls == 0:
        call()
        calls += 1
    return elapsed / calls


def fastest_seconds(calls: list[Call], duration: float, warm_up: int, iterations: int) -> float:
    """Warming up also picks the fastest way of calling, which is the one that is timed."""

    def best_of_warm_up(call: Call) -> float:
        return min(mean_seconds(call, duration / len(calls)) for _ in range(warm_up))

    fastest = min(calls, key=best_of_warm_up)
    return statistics.median(mean_seconds(fastest, duration) for _ in range(iterations))


def main() -> None:
    libraries = {"numpy": ("numpy", numpy_calls), "pytorch": ("torch", torch_calls)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices=libraries)
    parser.add_argument("--millis", type=int, required=True, help="the length of an iteration")
    parser.add_argument("--warm-up", type=int, required=True)
    parser.add_argument("--iterations", type=int, required=True)
    parser.add_argument("workloads", nargs="+", help="such as 'ij,jk->ik i=2 j=3 k=4'")
    options = parser.parse_intermixed_args()

    name, calls_for = libraries[options.library]
    if importlib.util.find_spec(name) is None:
        return
    library = importlib.import_module(name)
    print(library.__version__, flush=True)
    for workload in options.workloads:
        equation, *entries = workload.split()
        extents = {entry[0]: int(entry[2:]) for entry in entries}
        subscripts = equation.split("->")[0].split(",")
        shapes = [tuple(extents[label] for label in subscript) for subscript in subscripts]
        calls = calls_for(library, equation, shapes, math.prod(extents.values()))
        duration = options.millis / 1000
        print(fastest_seconds(calls, duration, options.warm_up, options.iterations), flush=True)


if __name__ == "__main__":
    main()
