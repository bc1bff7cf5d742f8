"""Times notebook cells in the kernel that scripts/run and scripts/lab use."""

import atexit
import functools
import json
import os
import subprocess
import sys
import time
from typing import Any

from .measure import ROOT, SCRATCH, Failed, NotMeasured, need

MODULE = "github.com/ersatz-lab/ersatz"


class Kernel:
    def __init__(self) -> None:
        need("jupyter_client")
        from jupyter_client.manager import start_new_kernel

        subprocess.run([ROOT / "scripts/setup", "kernel"], check=True)
        os.environ["JUPYTER_PATH"] = os.environ["JUPYTER_DATA_DIR"] = str(ROOT / ".tools/jupyter")
        manager, self.client = start_new_kernel(
            startup_timeout=300, kernel_name="gonb", cwd=SCRATCH, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            env=os.environ | {"ERSATZ_HEADLESS": "1", "GOMLX_BACKEND": "go"},
        )
        atexit.register(manager.shutdown_kernel, now=True)

    def run(self, code: str) -> tuple[float, str]:
        """Returns the seconds from sending a cell to the end of its output, and that output."""
        shown: list[Any] = []
        start = time.perf_counter()
        reply = self.client.execute_interactive(code, output_hook=lambda message: shown.append(message["content"]), timeout=900)
        wall = time.perf_counter() - start
        if reply["content"]["status"] != "ok":
            print(shown, file=sys.stderr)
            raise Failed("a cell ended with an error")
        return wall, str(shown)


@functools.cache
def job_kernel() -> Kernel:
    kernel = Kernel()
    kernel.run(f'import "{MODULE}/bench/job"\n%%\n_ = job.ByName')
    return kernel


def cell(name: str, *arguments: object) -> float | str:
    """Times a new cell that builds, loads a job's inputs and does its work; or says why not."""
    try:
        return job_kernel().run(f'%%\njob.ByName["{name}"]({", ".join(json.dumps(str(a)) for a in arguments)})()\n_ = "{time.time()}"')[0]
    except NotMeasured as reason:
        return f"not measured: {reason}"
    except Failed as failure:
        return f"**FAILED**: {failure}"
