import tempfile
import threading
from pathlib import Path

import pytest

from eslcourse.homework.run.kernel import Kernel


@pytest.mark.slow
def test_memory_is_watched_across_short_cells():
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short,  # for the sockets' paths
        Kernel(Path(tempfile.mkdtemp(dir=short)), 0.3, threading.Event()) as kernel,
    ):
        kernel.run("import time; heap = []", 60)
        grow = "heap.append(b'x' * 20_000_000); time.sleep(0.03)"
        assert any(kernel.run(grow, 60).stopped == "memory" for _ in range(40))  # 0.8 GB at most
