"""What the server knows: its key, and each open tab's files and jobs."""

import time
from dataclasses import dataclass, field
from secrets import token_urlsafe
from threading import Event

from xliffeval.web.jobs import Job
from xliffeval.web.workspace import Workspace

_LONGEST_STOP = 10
"""Seconds. A job notices that it was cancelled only between two files."""


@dataclass
class Tab:
    workspace: Workspace = field(default_factory=Workspace)
    jobs: dict[str, Job] = field(default_factory=dict)
    """The last one of each task."""
    closed: bool = False

    def start(self, name: str, job: Job) -> None:
        if earlier := self.jobs.get(name):
            earlier.cancelled.set()
        self.jobs[name] = job
        job.start()

    def close(self) -> None:
        self.closed = True
        jobs = list(self.jobs.values())
        for job in jobs:
            job.cancelled.set()
        self.workspace.wipe()
        for job in jobs:
            job.finished.wait(_LONGEST_STOP)
        self.workspace.wipe()
        self.workspace, self.jobs = Workspace(), {}


@dataclass
class State:
    port: int = 0
    token: str = field(default_factory=lambda: token_urlsafe(16))
    """The first part of every path. A cookie would also go to other programs' ports."""
    tabs: dict[str, Tab] = field(default_factory=dict)
    stopping: Event = field(default_factory=Event)
    last_seen: float = field(default_factory=time.monotonic)

    def close(self) -> None:
        self.stopping.set()
        for tab in list(self.tabs.values()):
            tab.close()
