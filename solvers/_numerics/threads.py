"""How many cores a step may use."""

from contextlib import AbstractContextManager
from functools import cache
from importlib import import_module
from pathlib import Path

import scipy
from threadpoolctl import ThreadpoolController, threadpool_limits


@cache
def _libraries() -> ThreadpoolController:
    import_module("scipy.linalg")  # slow to import, but only a BLAS that is loaded can be found
    return ThreadpoolController().select(user_api="blas")


def allowed_threads() -> int:
    """As many as matrix products may use, so that one limit, such as OMP_NUM_THREADS, holds for all work.

    Apple's Accelerate does not tell its limit. There that of scikit-learn's OpenMP stands for it.
    """
    if limits := _limits(_libraries()):
        return max(limits)
    from joblib import cpu_count  # slow to import

    return min([cpu_count(), *_limits(ThreadpoolController().select(user_api="openmp"))])


def _limits(libraries: ThreadpoolController) -> list[int]:
    return [library["num_threads"] for library in libraries.info() if library["num_threads"]]


def on_one_thread() -> AbstractContextManager[object]:
    """Limits all libraries from this call on, and until the end of the block if it begins one."""
    _libraries()  # loads SciPy's BLAS, which would otherwise come later and escape the limit
    return threadpool_limits(1)


def scipy_on_one_thread() -> AbstractContextManager[object]:
    """For code that calls NumPy's BLAS and SciPy's in turn.

    SciPy's wheels bring a BLAS of their own. The idle threads of each spin on the cores that the other
    needs, which makes a logistic regression six times slower.
    """
    folder = str(Path(scipy.__file__).resolve().parent)
    own = [library["filepath"] for library in _libraries().info() if library["filepath"].startswith(folder)]
    return _libraries().select(filepath=own).limit(limits=1)
