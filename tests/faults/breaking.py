"""What can happen to the machine. Each fault is over, and its victim started again, when its function returns."""

import time
from contextlib import suppress
from functools import partial

import psutil


class Saboteur:
    def __init__(self, site, disk=None):
        self.site, self.disk = site, disk

    def faults(self):
        found = {f"kill {name}": partial(self._kill_process, name) for name in self.site.commands if name != "twin"}
        found |= {f"kill {name}": partial(self._kill_server, server) for name, server in self.site.servers.items()}
        found["second scheduler"] = self._start_twin
        return found | ({"full disk": self._fill_disk} if self.disk else {})

    def _kill_process(self, name):
        self.site.processes[name].kill()
        self.site.processes[name].wait()
        self.site.start(name)

    def _kill_server(self, server):
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(server.process.pid)
            parent.suspend()
            children = parent.children()
            for process in (*children, parent):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        server.process.wait()
        time.sleep(1)
        server.start()

    def _start_twin(self):
        """It stays until the next one replaces it. In the single set-up it is a whole second server."""
        if "twin" in self.site.processes:
            self._kill_process("twin")
        else:
            self.site.commands["twin"] = self.site.commands.get("beat", ["serve", "--port", 0])
            self.site.start("twin")

    def _fill_disk(self):
        filler, deadline = self.disk / "filler", time.monotonic() + 3
        with filler.open("wb", buffering=0) as file:
            while time.monotonic() < deadline:
                try:
                    file.write(bytes(1 << 24))
                except OSError:
                    time.sleep(0.01)
        filler.unlink()
        self.revive()

    def revive(self):
        """What a service manager does for a process that gave up, as PostgreSQL does on a full disk."""
        for server in self.site.servers.values():
            if server.process.poll() is not None:
                server.start()
        for name, process in self.site.processes.items():
            if process.poll() is not None:
                self.site.start(name)
