"""Runs a command and prints its wall seconds, CPU seconds and peak memory.

A child's peak memory starts at its parent's, so the parent has to be as small as this.
"""

import os
import sys
import time

if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
    print(f"\n{time.perf_counter() - start} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}")
    sys.exit(status != 0)
