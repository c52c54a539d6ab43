"""The tree agrees with its manual."""

import re
import subprocess


def test_includes_follow_the_architecture_page(source):
    rows = re.findall(r"^\| `(\w+)` \|[^|]+\|(.*)\|$",
                      (source / "docs/architecture.md").read_text(), re.MULTILINE)
    assert len(rows) == 8
    strays = []
    for folder, may_use in rows:
        allowed = tuple(f"{name}/" for name in [folder, *re.findall(r"`([\w/]+)`", may_use)])
        for path in (source / folder).rglob("*.[ch]"):
            strays += [(str(path), header)
                       for header in re.findall(r'#include "(.*/.*)"', path.read_text())
                       if not header.startswith(allowed)]
    assert strays == []


def test_coxd_links_no_trainer_server_or_importer(build):
    libraries = subprocess.run(["ldd", build / "bin/coxd"], check=True, capture_output=True,
                               text=True).stdout
    assert "libmodbus" in libraries
    assert re.findall("blis|lapack|nlopt|microhttpd|gdal|geos|libproj|pty_shim", libraries) == []


def test_the_reference_pages_are_current(cox, source):
    assert (source / "docs/parameters.md").read_text() == cox("reference").stdout
    assert (source / "docs/commands.md").read_text() == cox("reference", "commands").stdout


def test_every_command_has_help_with_an_example(cox):
    names = re.findall(r"^  (\w+(?: \w+)?)  ", cox("help", "all").stdout, re.MULTILINE)
    assert "sim" in names
    for name in names:
        assert re.search(r"Examples?:\n.*cox ", cox(*name.split(), "--help").stdout), name


def test_links_in_the_manual_lead_somewhere(source):
    broken = []
    for page in [source / "README.md", *source.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            if not (page.parent / target).exists():
                broken.append((page.name, target))
    assert broken == []
