"""Sets the scene for the tests in Chromium, which are in JavaScript."""

import os
import sqlite3
import subprocess
from contextlib import closing

from console_rig import HERE, Boat, Console, Link


def browse(script, **settings):
    subprocess.run(["node", HERE / script], check=True, timeout=500,
                   env=os.environ | {name: str(value) for name, value in settings.items()})


def test_a_voyage(build, folder, keys, tokens):
    """At twenty times real time, a browser that is held up for seconds would be a lost link."""
    with Boat(build, folder, evolving=True, settings=["failsafe.link_action=continue"]) as boat, \
            Console(build, keys, "--config", boat.vessel, "--tokens-only") as console, \
            Link(console.port, cut=folder / "cut") as link:
        browse("voyage.js", CONSOLE=link.url, CUT=link.cut, TOKEN=tokens["ana"], COX=boat.cox,
               COX_SOCKET=boat.socket, COX_REMOTE="")


def test_mishaps(build, tmp_path_factory, keys, tokens, cox):
    folder = tmp_path_factory.mktemp("m")
    second = cox.json("token", "add", "ben", "--operator", "--keys", keys)[0]["token"]
    with Boat(build, folder, speed=None, settings=["failsafe.link_action=continue"]) as boat, \
            Console(build, keys, "--config", boat.vessel, "--tokens-only") as console, \
            Link(console.port, hole=folder / "hole") as link:
        browse("mishaps.js", CONSOLE=link.url, HOLE=link.hole, TOKEN=tokens["ana"], BEN=second,
               COX=boat.cox, COX_SOCKET=boat.socket, COX_REMOTE="", LOG=boat.db)


def test_a_review(build, keys, log):
    with closing(sqlite3.connect(log)) as database, database:
        database.execute("UPDATE runs SET ending = 'arrived after 1 contact' WHERE run = 1")
    with Console(build, keys, "--db", log) as reviewer:
        browse("review.js", CONSOLE=reviewer.url, TOKEN=reviewer.token)
