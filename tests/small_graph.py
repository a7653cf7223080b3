"""A made-up graph of six papers, small enough to work out every answer by eye."""

import pytest

from kgbuild.rdf.vocabulary import PREFIXES

BASE = "https://example.org/kg/"
_PREFIXES = PREFIXES | {"cito": "http://purl.org/spar/cito/", "magp": "https://makg.org/property/", "x": BASE}
HEAD = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in _PREFIXES.items())

_THINGS = """
x:owl a :Method ; skos:prefLabel "OwlNet" ; skos:altLabel "owl network" ; :year 2016 ; :yearBasis "introduced" .
x:owl18 a :Method ; skos:prefLabel "OwlNet-18" ; skos:broader x:owl .
x:owl50 a :Method ; skos:prefLabel "OwlNet-50" ; skos:broader x:owl .
x:kite a :Method ; skos:prefLabel "Kite" ; :year 2018 ; :yearBasis "introduced" ; :extends x:owl .
x:kite skos:altLabel "K i t e" .
x:swift a :Method ; skos:prefLabel "Swift" ; :year 2020 ; :yearBasis "introduced" ; :extends x:kite .
x:wren a :Method ; skos:prefLabel "β-Wren" ; skos:altLabel "WR" ; :year 2012 ; :yearBasis "cited" .
x:wr a :Method ; skos:prefLabel "WR (word ranking)" ; skos:altLabel "wr" .
x:nests a :Dataset ; skos:prefLabel "Nests" .
x:eggs a :Dataset ; skos:prefLabel "Eggs" ; :year 2018 ; :yearBasis "introduced" .
x:songs a :Dataset ; skos:prefLabel "Songs" .
x:counting a :Task ; skos:prefLabel "bird counting" .
x:tagging a :Task ; skos:prefLabel "song tagging" .
x:recall a :Metric ; skos:prefLabel "recall" .
x:vision foaf:name "Computer Vision" .
x:sound foaf:name "Sound" .
x:ada foaf:name "Ada Finch" .
x:bo foaf:name "Bo Crane" .
x:p1 dcterms:creator x:ada, x:bo ; fabio:hasArXivId "1601.00001" ; :reportsMetric x:recall .
x:p1 fabio:hasDiscipline x:vision . x:p2 fabio:hasDiscipline x:vision . x:p3 fabio:hasDiscipline x:vision .
x:p4 fabio:hasDiscipline x:vision . x:p5 fabio:hasDiscipline x:sound .
x:p2 owl:sameAs <https://semopenalex.org/work/W2> . x:p4 owl:sameAs <https://semopenalex.org/work/W4> .
x:p5 owl:sameAs <https://semopenalex.org/work/W5> .
"""
CITATIONS = "x:p2 cito:cites x:p1 . x:p3 cito:cites x:p1, x:p2 . x:p4 cito:cites x:p2, x:p3 . x:p5 cito:cites x:p3 .\n"


def paper(key, year, *, methods="", datasets="", introduces="", tasks="", mentions=""):
    """Each keyword lists nodes, with blanks between."""
    links = {":used_methods": methods, ":used_datasets": datasets, ":introduces": introduces, ":addressesTask": tasks}
    links[":mentions"] = " ".join([*links.values(), mentions])
    facts = [f'a magc:Paper ; dcterms:title "Paper {key}" ; :sourceFile "{key}.xml"', *[f":year {year}"] * bool(year)]
    facts += [f"{predicate} x:{node}" for predicate, nodes in links.items() for node in nodes.split()]
    return f"x:{key} {' ; '.join(facts)} .\n"


def _claim(subject, predicate, value, more):
    return (
        f"x:{subject}-{predicate}-{value} rdf:subject x:{subject} ; rdf:predicate :{predicate} ; "
        f"rdf:object x:{value} ; :confidence 0.75 ; {more} .\n"
    )


def _edge(first, predicate, second, papers=1):
    details = f':paperCount {papers} ; :basis "comparison"'
    return f"x:{first} :{predicate} x:{second} .\n" + _claim(first, predicate, second, details)


def _quoted(subject, predicate, value, source, words):
    quote = f"x:{source}-{len(words)}"
    return _claim(subject, predicate, value, f":evidence {quote}") + (
        f'{quote} :paper x:{source} ; :section "Results" ; oa:exact "{words}" .\n'
    )


_PAIRS = [("wren", "owl", 1), ("owl", "kite", 2), ("kite", "swift", 1), ("owl", "swift", 1)]
GRAPH = "".join(
    [
        _THINGS,
        paper("p1", 2016, introduces="owl", methods="wren", datasets="nests", tasks="counting"),
        paper("p2", 2018, introduces="kite eggs", methods="owl owl18 owl50", datasets="nests", tasks="counting"),
        paper("p3", 2018, methods="wren", datasets="nests", mentions="owl50"),
        paper("p4", 2020, introduces="swift", methods="kite owl", datasets="nests eggs", tasks="counting"),
        paper("p5", 2020, methods="kite wr", datasets="songs", tasks="tagging", mentions="owl"),
        paper("p6", None, methods="owl50"),
        *(_edge(older, "evolvesTo", newer, papers) for older, newer, papers in _PAIRS),
        *(_edge(older, "comparedWith", newer, papers) for older, newer, papers in _PAIRS),
        *(_edge(newer, "comparedWith", older, papers) for older, newer, papers in _PAIRS),
    ]
)
EVIDENCE = "".join(
    [
        _quoted("p4", "used_methods", "kite", "p4", "We run Kite."),
        _quoted("p4", "mentions", "kite", "p4", "We run Kite."),
        _quoted("p5", "mentions", "owl", "p5", "OwlNet is slow."),
        _quoted("owl", "comparedWith", "kite", "p2", "Kite beats OwlNet."),
        _quoted("kite", "comparedWith", "owl", "p2", "Kite beats OwlNet."),
        _quoted("kite", "evolvesTo", "swift", "p4", "Swift beats Kite."),
    ]
)


def write(folder, graph=GRAPH + CITATIONS):
    folder.mkdir(exist_ok=True)
    (folder / "graph.ttl").write_text(HEAD + graph, encoding="utf-8")
    (folder / "evidence.ttl").write_text(HEAD + EVIDENCE, encoding="utf-8")
    return folder


def tuples(result):
    return [tuple(row.values()) for row in result.rows]


@pytest.fixture(scope="session")
def small_folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="session", params=["embedded", "oxigraph", "virtuoso"])
def small_place(request, small_folder):
    """The source and the graph's name in each kind of store."""
    if request.param == "embedded":
        return small_folder, None
    return request.getfixturevalue(request.param).holding(small_folder)
