"""Sets the scene for the tests in Chromium, which are in JavaScript."""

import os
import subprocess

from shore_rig import HERE, Boat, Console, Link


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


def test_a_review(reviewer):
    browse("review.js", CONSOLE=reviewer.url, TOKEN=reviewer.token)
