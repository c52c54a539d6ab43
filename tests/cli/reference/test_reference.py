"""The pages and the completion that are made from the command tables."""

import subprocess

import pytest


def reference(cox, form):
    return cox("reference", "commands", "--format", form).stdout


def test_the_pages_hold_every_command(cox):
    names = [line[2:20].strip() for line in cox("help", "all").stdout.splitlines()
             if line.startswith("  ")]
    markdown, man = reference(cox, "markdown"), reference(cox, "man")
    assert "mission show" in names and cox("sim", "--help").stdout in markdown
    for name in names:
        assert f"\n## cox {name}\n" in markdown and f"\n.SS cox {name} " in man


@pytest.mark.parametrize("typed, offered", [
    ("statu", {"status"}),
    ("log ev", {"events"}),
    ("log export --f", {"--format", "--fixes"}),
    ("log export trials.db --format g", {"gpx", "geojson"}),
    ("sim --set safety.cl", {"safety.clearance_m="}),
    ("sim scenes/", set()),
    ("nonsense --", set()),
])
def test_bash_completes(cox, typed, offered):
    press_tab = f"""
        COMP_WORDS=(cox {typed}) && COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _cox cox "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash"], input=reference(cox, "bash") + press_tab, text=True,
                          capture_output=True)
    assert (set(done.stdout.split()), done.stderr) == (offered, "")
