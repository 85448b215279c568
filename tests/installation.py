"""Whole installations as plain processes: the single one, and the one that docker-compose.yml describes."""

import shlex
from contextlib import ExitStack, contextmanager

import yaml

from tests import servers
from tests.program import ROOT, Program, printed


class Installation:
    def __init__(self, program, commands, address, servers=None):
        self.program, self.commands, self.address, self.servers = program, commands, address, servers or {}
        self.processes = {}

    def start(self, name):
        self.processes[name] = self.program.start(*self.commands[name])

    def __enter__(self):
        for name in self.commands:
            self.start(name)
        try:
            printed(self.processes["web"], "Social Miner is at")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.terminate()
        with ExitStack() as stack:
            for process in self.processes.values():
                stack.callback(process.kill)
            for process in self.processes.values():
                process.wait(60)

    def logs(self, prefix=""):
        return "".join(log.read_text(encoding="utf-8") for log in sorted(self.program.folder.glob(f"{prefix}*.log")))


def single(folder, **environment):
    port = servers.free_port()
    program = Program(folder, SOCIALMINER_PRIVATE_HOSTS="127.0.0.0/8", **environment)
    return Installation(program, {"web": ["serve", "--port", port]}, f"http://127.0.0.1:{port}")


@contextmanager
def distributed(folder, database_folder=None, **environment):
    """Compose's own commands. Only the addresses differ: everything is on loopback, on free ports."""
    port = servers.free_port()
    here = {"0.0.0.0": "127.0.0.1", "8000": port}
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    commands = {
        name: [here.get(word, word) for word in shlex.split(service["command"])[1:]]
        for name, service in services.items()
        if "build" in service
    }
    address = f"http://localhost:{port}"
    with servers.postgresql(database_folder) as database, servers.redis() as broker:
        settings = {"DATABASE_URL": database.url, "REDIS_URL": broker.url, "SOCIALMINER_URL": address}
        settings |= {"SOCIALMINER_PROXY": "*", "SOCIALMINER_PRIVATE_HOSTS": "127.0.0.0/8"}
        settings = services["web"]["environment"] | settings
        program = Program(folder, **settings, **environment)
        with Installation(program, commands, address, {"postgres": database, "redis": broker}) as installation:
            yield installation
