import socket

import pytest

from console_rig import HERE, Boat, Console


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Its name is short, as a socket's path must be."""
    return tmp_path_factory.mktemp("s")


@pytest.fixture(scope="module")
def boat(build, folder):
    with Boat(build, folder, speed=None) as started:
        yield started


@pytest.fixture
def port():
    """A listener with SO_REUSEADDR can take it, and no other test will by chance."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        yield holder.getsockname()[1]


@pytest.fixture(scope="module")
def keys(folder):
    return folder / "keys"


@pytest.fixture(scope="module")
def tokens(cox, keys):
    return {name: cox.json("token", "add", name, *role, "--keys", keys)[0]["token"]
            for name, role in (("ana", ["--operator"]), ("vic", []))}


@pytest.fixture(scope="module")
def log(cox, source, folder):
    """Run 1 is among islands and traffic, and run 2 in open water."""
    path, scenario = folder / "sim.db", folder / "harbour.yaml"
    scenario.write_text((HERE / "harbour.yaml").read_text().replace("../..", str(source))
                        .replace("name: harbour", "name: <script>harbour</script>"))
    cox("sim", scenario, source / "config/scenarios/imazu-01.yaml", "--db", path,
        "--set", "avoid.method=rollout")
    return path


@pytest.fixture(scope="module")
def reviewer(build, keys, log):
    with Console(build, keys, "--db", log) as started:
        yield started
