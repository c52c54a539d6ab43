#!/usr/bin/python3
"""Trains on one thread, turn about with Stable-Baselines3. Usage: compare.py [NAME AGENT BATCH]...

The peer comes from conda-forge through micromamba, into $COX_PEER_SB3 or the build folder. Without
micromamba its figures are null.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

BUILD = Path(os.environ["COX_BUILD"])
PEER = Path(os.environ.get("COX_PEER_SB3", BUILD / "peers/sb3"))
TURNS = 5
SECONDS = 2


def start_peer():
    python = PEER / "bin/python"
    if not python.exists() and shutil.which("micromamba"):
        subprocess.run(["micromamba", "create", "-qy", "-p", PEER, "-c", "conda-forge",
                        "python=3.12", "pytorch-cpu", "stable-baselines3"], stdout=sys.stderr)
    if not python.exists():
        print("Stable-Baselines3 is not installed: that needs micromamba", file=sys.stderr)
        return None
    return subprocess.Popen([python, Path(__file__).with_name("peer.py")], text=True, bufsize=1,
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                            env={**os.environ, "OMP_NUM_THREADS": "1"})


def compare(peer, name, agent, batch):
    case = [agent, batch, str(SECONDS)]
    ours, theirs = [], []
    for _ in range(TURNS):
        ours.append(float(subprocess.check_output([BUILD / "bench/bench_train", *case])))
        if peer:
            print(*case, file=peer.stdin)
            theirs.append(float(peer.stdout.readline()))
    # Other load only ever slows a turn, and slows the peer more, so the best turns are the fairest.
    print(json.dumps({"name": name, "ours": max(ours), "unit": "steps/s",
                      "peer": round(max(theirs), 1) if peer else None}), flush=True)


process = start_peer()
for first in range(1, len(sys.argv), 3):
    compare(process, *sys.argv[first:first + 3])
if process:
    process.communicate()
