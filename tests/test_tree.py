"""The tree agrees with its manual."""

import collections
import graphlib
import re
import subprocess
from types import SimpleNamespace


def layers(source):
    """Each folder of the architecture page, and the prefixes of the paths that it may use."""
    rows = re.findall(r"^\| `(\w+)` \|[^|]+\|(.*)\|$",
                      (source / "docs/architecture.md").read_text(), re.MULTILINE)
    assert len(rows) == 8
    return {folder: tuple(f"{name}/" for name in [folder, *re.findall(r"`([\w/]+)`", may_use)])
            for folder, may_use in rows}


def libraries(source):
    """Each target's folder, its sources, and the targets that it links."""
    found = collections.defaultdict(lambda: SimpleNamespace(sources=set(), uses=set()))
    for top in layers(source):
        for path in (source / top).rglob("CMakeLists.txt"):
            folder = path.parent.relative_to(source)
            for name, rest in re.findall(r"cox_(?:library|program|link)\((\w+)([^)]*)\)",
                                         path.read_text()):
                found[name].folder = f"{folder}/"
                found[name].sources |= {str(folder / word) for word in rest.split()
                                        if word.endswith(".c")}
                found[name].uses |= set(rest.partition("USES")[2].partition("PACKAGES")[0].split())
    for library in found.values():
        library.uses &= found.keys()
    return dict(found)


def test_links_follow_the_architecture_page(source):
    graph, allowed = libraries(source), layers(source)
    assert "avoid" in graph["pilot"].uses
    assert [(name, used) for name, library in graph.items() for used in library.uses
            if not graph[used].folder.startswith(allowed[library.folder.split("/")[0]])] == []


def test_the_link_graph_has_no_cycle(source):
    graphlib.TopologicalSorter({name: library.uses
                                for name, library in libraries(source).items()}).prepare()


def test_includes_follow_the_architecture_page(source):
    strays = []
    for folder, allowed in layers(source).items():
        for path in (source / folder).rglob("*.[ch]"):
            strays += [(str(path), header)
                       for header in re.findall(r'#include "(.*/.*)"', path.read_text())
                       if not header.startswith(allowed)]
    assert strays == []


def test_no_two_libraries_define_the_same_name(source, build):
    archives = [path for top in layers(source) for path in (build / top).rglob("lib*.a")]
    listing = subprocess.run(["nm", "--defined-only", "--extern-only", *archives], check=True,
                             capture_output=True, text=True).stdout
    counts = collections.Counter(re.findall(r" [TDRB] (\w+)$", listing, re.MULTILINE))
    assert counts["pilot_step"] == 1
    assert [name for name, count in counts.items() if count > 1] == []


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
