"""What a model runs on."""

import logging
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from unstated.errors import InputError

logger = logging.getLogger(__name__)

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_MOST_CALLERS = 3


@dataclass(frozen=True)
class Hardware:
    threads: int | None = None  # by default, one a core
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise InputError(f"threads must be at least 1, not {self.threads}")
        if not re.fullmatch(r"cpu|cuda(:\d+)?", self.device):
            raise InputError(f"there is no device {self.device!r}; use cpu, cuda or cuda:N")

    @property
    def gpu(self) -> int | None:
        return None if self.device == "cpu" else int(self.device.partition(":")[2] or 0)

    def jobs(self, wanted: int) -> int:
        """No more processes than there are threads to share."""
        if wanted < 1:
            raise InputError(f"jobs must be at least 1, not {wanted}")
        most = self.threads or usable_cores()
        if wanted > most:
            logger.warning("Running %d job(s), not %d: each needs a thread", most, wanted)
        return min(wanted, most)

    @property
    def callers(self) -> int:
        """How many records to work on at once. Python's lock would keep more waiting."""
        return min(self.threads or usable_cores(), _MOST_CALLERS)

    def among_callers(self) -> "Hardware":
        """A graph counts one caller among its threads, so the others come off the count."""
        return replace(self, threads=(self.threads or usable_cores()) - self.callers + 1)

    def shared_by(self, jobs: int) -> "Hardware":
        return replace(self, threads=(self.threads or usable_cores()) // jobs)


def usable_cores() -> int:
    """Fewer than the machine has, under `taskset` or a container's quota."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    try:
        quota, period = map(int, _CPU_QUOTA.read_text(encoding="ascii").split())
    except (OSError, ValueError):  # no such file, or "max"
        return cores
    return max(min(cores, quota // period), 1)
