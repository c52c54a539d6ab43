"""The tree agrees with its manual."""

import collections
import graphlib
import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest


def layers(source):
    """Each folder of the architecture page, and the prefixes of the paths that it may use."""
    rows = re.findall(r"^\| `(\w+)` \|[^|]+\|(.*)\|$",
                      (source / "docs/architecture.md").read_text(), re.MULTILINE)
    assert len(rows) == 11
    return {folder: tuple(f"{name}/" for name in [folder, *re.findall(r"`([\w/]+)`", may_use)])
            for folder, may_use in rows}


def libraries(source):
    """Each target's folder, its sources, and the targets that it links."""
    found = collections.defaultdict(lambda: SimpleNamespace(sources=set(), uses=set()))
    for top in layers(source):
        for path in (source / top).rglob("CMakeLists.txt"):
            folder = path.parent.relative_to(source)
            for name, rest in re.findall(r"cox_(?:library|program|link)\(([\w-]+)([^)]*)\)",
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
    assert "avoid" in graph["pilot_guard"].uses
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


def test_the_simulated_boat_knows_nothing_of_the_pilots_model(source):
    graph, reached = libraries(source), ["world"]
    for name in reached:
        reached += graph[name].uses
    assert "scenario" in reached and "vessel" in graph and "vessel" not in reached
    assert [path.name for path in (source / "evaluator/world").glob("*.[ch]")
            if re.search(r'#include "(planner/vessel|pilot)/', path.read_text())] == []


def test_every_source_lies_in_a_folder_of_the_table(source):
    tracked = {path.relative_to(source).parts[0] for path in source.glob("*/CMakeLists.txt")}
    assert tracked - {"systemd", "tests"} == layers(source).keys()
    assert [name for name, library in libraries(source).items() for path in library.sources
            if f"{Path(path).parent}/" != library.folder] == []


@pytest.fixture(scope="module")
def symbols(build):
    """The file, kind and name of each global symbol in the product's object files."""
    outputs = (re.search(r" -o (\S+)", entry["command"])[1]
               for entry in json.loads((build / "compile_commands.json").read_text()))
    objects = [path for path in outputs if not path.startswith("tests/")]
    listing = subprocess.run(["nm", "--print-file-name", "--extern-only", *objects], cwd=build,
                             check=True, capture_output=True, text=True).stdout
    return re.findall(r"^(\S+):\w* +([TDRBU]) (\w+)$", listing, re.MULTILINE)


def test_no_two_files_define_the_same_name(symbols):
    counts = collections.Counter(name for _, kind, name in symbols if kind != "U")
    assert counts["pilot_step"] == 1
    assert [name for name, count in counts.items() if count > 1] == ["main"]


def test_no_files_call_each_other_in_a_circle(symbols):
    homes = {name: file for file, kind, name in symbols if kind != "U"}
    calls = collections.defaultdict(set)
    for file, kind, name in symbols:
        if kind == "U" and name in homes:
            calls[file].add(homes[name])
    assert homes["guard_review"] in set().union(*calls.values())
    graphlib.TopologicalSorter(calls).prepare()


def test_each_struct_name_has_one_meaning(source):
    homes = collections.defaultdict(list)
    for folder in layers(source):
        for path in (source / folder).rglob("*.[ch]"):
            for tag in re.findall(r"\b(?:struct|union|enum) (\w+) \{", path.read_text()):
                homes[tag].append(str(path.relative_to(source)))
    assert homes["pilot_input"] == ["pilot/pilot.h"]
    assert {tag: paths for tag, paths in homes.items() if len(paths) > 1} == {}


def test_no_vessel_is_called_she(source):
    texts = {str(path.relative_to(source)): path.read_text()
             for folder in layers(source) for path in (source / folder).rglob("*")
             if path.suffix in (".c", ".h", ".def", ".sql", ".js", ".html")}
    assert "console/web/marks.js" in texts
    assert [name for name, text in texts.items()
            if re.search(r"(\b|\\n)(she|hers?|herself)\b", text, re.IGNORECASE)] == []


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


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose, re.MULTILINE)}


def test_links_in_the_manual_lead_somewhere(source):
    broken = []
    for page in [source / "README.md", *source.glob("docs/**/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((str(page.relative_to(source)), name, anchor))
    assert broken == []
