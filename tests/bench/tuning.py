"""What the benchmarks of tuning and evolution share.

Their peers come from conda-forge through micromamba, into $COX_PEER_TUNING or the build folder.
"""

import json
import math
import os
import resource
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

BUILD = Path(os.environ["COX_BUILD"])
SCENARIOS = Path(__file__).resolve().parents[2] / "config/scenarios"
PEERS = Path(os.environ.get("COX_PEER_TUNING", BUILD / "peers/tuning"))

# Nothing was tuned on these. COX_BENCH_SEEDS makes a shorter or longer run.
SEEDS = range(201, 201 + int(os.environ.get("COX_BENCH_SEEDS", 21)))
JUDGING_SEED = 9000


class Failure(Exception):
    """cox failed, as it does when no leg of a course counts."""


def restart_with_peers():
    """Runs the calling script again, on one thread, in a Python that has the peers."""
    python = PEERS / "bin/python"
    if Path(sys.executable).resolve() == python.resolve():
        return
    if not python.exists() and shutil.which("micromamba"):
        subprocess.run(["micromamba", "create", "-qy", "-p", PEERS, "-c", "conda-forge",
                        "python=3.12", "scikit-learn", "optuna", "pytorch-cpu", "greenlet"],
                       stdout=sys.stderr)
    if not python.exists():
        print("skipped: scikit-learn and Optuna are installed by micromamba", file=sys.stderr)
        sys.exit(0)
    os.execve(python, [python, "-B", *sys.argv], {**os.environ, "OMP_NUM_THREADS": "1"})


def optuna_study(seed):
    import optuna
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return optuna.create_study(direction="maximize", sampler=optuna.samplers.GPSampler(seed=seed))


def children_cpu_s():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cox(*arguments):
    done = subprocess.run([BUILD / "bin/cox", *map(str, arguments), "--json"], text=True,
                          capture_output=True)
    if done.returncode:
        raise Failure(done.stderr)
    return json.loads(done.stdout)


def tune(folder, space, trials, *options):
    """cox tune, on a space and on trials that are pairs of values and a score."""
    (folder / "space.yaml").write_text(json.dumps(space))
    rows = [[*space, "score"]] + [[*map(values.get, space), score] for values, score in trials]
    (folder / "trials.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return cox("tune", folder / "trials.csv", "--space", folder / "space.yaml", *options)


def sail(scenario, vessel, values, seed, laps=1):
    """The mean score of laps on the scenario's true hull."""
    settings = [f"--set={name}={value}" for name, value in values.items()]
    return cox("evolve", scenario, "--config", vessel, "--trials", 0, "--laps", laps,
               "--seed", seed, *settings)["initial_score"]


def figure(name, ours, peer, unit, **notes):
    print(json.dumps({"name": name, "ours": ours, "peer": peer, "unit": unit, **notes}), flush=True)


def branin(x):
    """Negated, on the unit square, with its best at 0."""
    a, b = 15 * x[0] - 5, 15 * x[1]
    valley = b - 5.1 / (4 * math.pi ** 2) * a * a + 5 / math.pi * a - 6
    return 0.397887 - valley ** 2 - 10 * (1 - 1 / (8 * math.pi)) * math.cos(a) - 10


def hartmann6(x):
    """Negated, with its best at 0."""
    wells = [(1.0, (10, 3, 17, 3.5, 1.7, 8), (1312, 1696, 5569, 124, 8283, 5886)),
             (1.2, (.05, 10, 17, .1, 8, 14), (2329, 4135, 8307, 3736, 1004, 9991)),
             (3.0, (3, 3.5, 1.7, 10, 17, 8), (2348, 1451, 3522, 2883, 3047, 6650)),
             (3.2, (17, 8, .05, 10, .1, 14), (4047, 8828, 8732, 5743, 1091, 381))]
    return sum(depth * math.exp(-sum(w * (v - c / 1e4) ** 2 for w, v, c in zip(widths, x, centre)))
               for depth, widths, centre in wells) - 3.32237
