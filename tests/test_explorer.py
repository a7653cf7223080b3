from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin, urlsplit

import pytest
from builders import name, reading
from explorer_site import MARKUP, ODD_NAME, birds, serving, site, texts, write  # noqa: F401
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import kgbuild
from kgbuild.corrections.lines import parse
from kgbuild.explorer.catalogue import Catalogue, Thing
from kgbuild.explorer.claims import Claims
from kgbuild.explorer.highlighting import highlighted
from kgbuild.explorer.overruling import overruling
from kgbuild.stores.source import open_store

# ruff: noqa: F811


def test_home_says_what_the_corpus_holds(site):
    page = site.page("/")
    assert texts(page, "//h1") == ["What 5 papers used, and where it came from"]
    assert texts(page, "//*[@class='stats']/*") == ["7 methods", "2 datasets", "1 task", "3 roadmap arrows"]
    assert texts(page, "//*[@id='most-used-methods']//li")[:2] == ["OwlNet 2", "Kite 2"]
    assert texts(page, "//*[@id='rising-methods']//li") == ["Kite 0.0 → 100.0%"]


def test_rising_methods_are_those_of_the_named_query(site, birds):
    expected = [row["method"] for row in kgbuild.query(birds, "rising-methods").rows]
    assert texts(site.page("/"), "//*[@id='rising-methods']//li/a") == expected == ["Kite"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("ow", "OwlNet"),
        ("owl-net 50", "OwlNet-50"),
        ("WATCHING owl", "OwlNet also owl watching network"),
        ("cafe", "Kites over the Café"),
        ("1601.00001v2", "Owls at Night"),
        ("c#", ODD_NAME),
        ("swfit", "Swift"),
    ],
)
def test_search_finds_names_aliases_and_titles(site, typed, first):
    for part in ("", "1"):
        assert texts(site.page("/search", q=typed, part=part), "//*[@class='name']")[0] == first


@pytest.mark.parametrize("typed", ["zzz", "(", "\\", "\x00", "q" * 5000])
def test_a_search_without_hits_says_so(site, typed):
    assert "Nothing matches." in site.get("/search", q=typed).text


def test_a_method_page_counts_size_variants_as_trends_does(site):
    page = site.page("/method/owlnet")
    assert texts(page, "//*[@class='origin']") == ["Introduced in 2016 by Bo Crane, Ada Finch: Owls at Night"]
    assert texts(page, "//*[@class='names']") == [
        "Also written owl watching network",
        "Counted with its sizes OwlNet-50",
    ]
    assert page.xpath("//*[@id='years']//a/@aria-label") == [
        "2016: 1 paper, 0 using it",
        "2018: 1 paper, 1 using it",
        "2020: 2 papers, 1 using it",
    ]
    assert texts(page, "//*[@id='papers']//h3/a") == [MARKUP, "Kites over the Café"]
    assert texts(page, "//*[@id='rivals']//li") == ["Kite 1 paper"]
    assert texts(page, "//*[@id='with-datasets']//li") == ["Nests 2"]
    assert texts(site.page("/method/owlnet", year=2018), "//*[@id='papers']//h3/a") == ["Kites over the Café"]
    assert texts(site.page("/method/owlnet", papers="mentioning"), "//*[@id='papers']//h3/a") == ["Swifts"]


def test_a_paper_page_gives_each_claim_once_with_its_sentence(site):
    page = site.page("/paper/1601.00001")
    assert texts(page, "//*[@id='introduced']//article/*[not(self::details)]") == [
        "OwlNet method",
        "confidence 0.80",
        "About OwlNet. Method",
    ]
    assert texts(page, "//*[@id='used']//mark") == ["Nests"]
    assert not page.xpath("//*[@id='mentioned']")
    assert page.xpath("//*[@class='names']/a/@href") == ["https://arxiv.org/abs/1601.00001"]
    by_doi = site.page("/paper/10.1000%2Fkite%231")
    assert by_doi.xpath("//*[@class='names']/a/@href") == ["https://doi.org/10.1000/kite%231"]


def test_the_roadmap_has_links_a_confidence_and_a_download(site):
    page = site.page("/roadmap/kite")
    assert sorted(texts(page, "//svg//a[contains(@class, 'method')]/text")) == ["<u>Tern", "Kite", "OwlNet", "Swift"]
    assert sorted(page.xpath("//svg//@data-year")) == ["2016", "2018", "2020"]
    sure = site.page("/roadmap/kite", confidence=0.7)
    assert sure.xpath("//svg//a[contains(@class, 'arrow')]/@href") == ["/link?from=kite&to=swift"]
    assert "Try a lower one" in site.get("/roadmap/kite", confidence=1).text
    download = site.get("/roadmap/kite", format="svg")
    assert download.headers["content-disposition"] == 'attachment; filename="roadmap-kite.svg"'
    assert {"2016", "OwlNet", "<u>Tern"} <= set(etree.fromstring(download.content).itertext())


def test_an_arrow_shows_the_extension_and_the_comparison(site):
    page = site.page("/link?from=owlnet&to=kite")
    assert texts(page, "//h2")[0] == "Kite extends OwlNet"
    assert texts(page, "//blockquote") == ["0 extends 1. Method", "Row 0 and 1 Table 1"]
    assert "No paper was found to compare" in site.get("/link?from=wren&to=kite").text


def test_every_link_works_and_markup_stays_text(site):
    waiting, seen, quoting = ["/"], {"/"}, 0
    while waiting:
        page = site.page(path := waiting.pop())
        assert not page.xpath("//main//img | //main//i | //main//u | //main//script | //a/b[contains(., 'C#')]"), path
        assert all(source.startswith("/static/") for source in page.xpath("//@src | //link/@href"))
        quoting += MARKUP in page.text_content()
        for link in page.xpath("//a/@href"):
            address = urlsplit(urljoin(path, link))._replace(fragment="")
            is_wanted = not address.netloc and not any(word in address.query for word in ("format=", "named=", "year="))
            if is_wanted and address.geturl() not in seen:
                seen.add(address.geturl())
                waiting.append(address.geturl())
    assert sum(path.startswith("/paper/") for path in seen) == 5
    assert quoting > 5


def test_errors_help(site):
    assert texts(site.page("/method/owlnte", 404), "//*[@class='name']")[0] == "OwlNet"
    assert texts(site.page("/no/such/page", 404), "//h1") == ["Not found"]
    for path in ("/methods?page=x", "/roadmap/kite?confidence=nan", "/roadmap/kite?methods=0", "/papers?year=-1"):
        assert "must be a number" in site.page(path, 400).text_content()
    assert [site.get(path).status_code for path in ("/link", "/roadmap/nests", "/static/%2E%2E/app.py")] == [404] * 3


def test_the_address_of_a_name_that_was_merged_away_still_works(site):
    assert site.get("/method/owlwatchingnetwork", year=2018).url == f"{site.url}/method/owlnet?year=2018"


def test_twenty_clients_get_the_same_pages_as_one(site):
    paths = [f"/roadmap/kite?methods={number}" for number in range(2, 12)] + ["/method/kite", "/papers"] * 5
    with ThreadPoolExecutor(20) as clients:
        together = list(clients.map(site.get, paths))
    assert [(one.status_code, one.text) for one in together] == [(200, site.get(path).text) for path in paths]


def claimed(folder):
    store = open_store(str(folder), evidence=True)
    catalogue = Catalogue(store)
    claims = Claims(store, catalogue)
    return {(one.paper.iri, one.thing.iri): one for paper in catalogue.newest for one in claims.of_paper(paper)}


def test_every_offered_line_overrules_its_claim_and_no_other(birds, tmp_path):
    before = claimed(birds)
    lines = [(key, line) for key, claim in before.items() for line in overruling(claim).values()]
    assert len(lines) == 47
    for key, line in lines:
        after = claimed(write(tmp_path, corrections=parse(line, "fixes.txt")))
        assert (after[key].role if key in after else "absent") == line.split(" | ")[2] != before[key].role, line
        assert before.keys() - {key} == after.keys() - {key}


@pytest.mark.parametrize(("number", "left"), [(0, "is compared with"), (1, "extends")])
def test_an_arrows_line_overrules_it(site, tmp_path, number, left):
    line = texts(site.page("/link?from=owlnet&to=kite"), "//*[@class='fix']//p/code")[number]
    with serving(write(tmp_path, corrections=parse(line, "fixes.txt"))) as corrected:
        (heading,) = texts(corrected.page("/link?from=owlnet&to=kite"), "//h2")
    assert left in heading


def test_a_graph_without_quotes_or_papers_has_pages_too(tmp_path):
    (write(tmp_path / "bare") / "evidence.ttl").unlink()
    with serving(tmp_path / "bare") as bare:
        assert texts(bare.page("/paper/1601.00001"), "//*[@id='introduced']//h3/a") == ["OwlNet"]
        assert "evidence.ttl is missing" in bare.get("/link?from=owlnet&to=kite").text
        assert texts(bare.page("/method/kite"), "//*[@id='rivals']//li") == ["OwlNet 1 paper", "Swift 1 paper"]
    with serving(write(tmp_path / "empty", [])) as empty:
        assert "no papers yet" in empty.get("/").text
        assert "This graph has no methods" in empty.get("/methods").text


def test_long_lists_come_in_pages(tmp_path):
    with serving(write(tmp_path, [reading(f"Paper {number:02}", 2020, name("Wren")) for number in range(12)])) as many:
        for number in (2, 99):
            assert texts(many.page("/method/wren", page=number), "//*[@id='papers']//h3/a") == ["Paper 10", "Paper 11"]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (("DCGAN",), "DC-GANs and dcgan, not HDCGAN", "[DC-GANs] and [dcgan], not HDCGAN"),
        (("IN",), "In it, IN helps in training", "In it, [IN] helps in training"),
        (("k-means", "k-means++"), "K-means++ or k means", "[K-means++] or [k means]"),
        (("OwlNet",), "OwlNet-50 | OwlNet2 | Owl | Net", "[OwlNet]-50 | OwlNet2 | Owl | Net"),
        (("loss",), "Loss & <b>", "[Loss] &amp; &lt;b&gt;"),
        (("amp",), "a & b", "a &amp; b"),
    ],
)
def test_names_are_marked_in_any_spelling(names, text, expected):
    thing = Thing("x", "method", names[0], aliases=names[1:])
    assert str(highlighted(text, thing)).replace("<mark>", "[").replace("</mark>", "]") == expected


@given(st.text("aA1<&-+ ßİ"), st.text("aA1<&-+ ßİ"))
def test_marking_changes_no_text(label, text):
    marked = highlighted(text, Thing("x", "method", label))
    assert "".join(etree.fromstring(f"<p>{marked}</p>").itertext()) == text


def test_aliases_show_other_names_before_other_spellings(tmp_path):
    spelt = [name("OwlNet"), name("OwlNet"), name("Owl-Net"), name("OwlNet", long_form="owl watching network")]
    with serving(write(tmp_path, [reading(f"Paper {at}", 2020, one) for at, one in enumerate(spelt)])) as owls:
        (names,) = texts(owls.page("/method/owlnet"), "//*[@class='names']")
    assert names == "Also written owl watching network 1 moreOwl-Net"
