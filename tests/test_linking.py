import networkx
import pytest
from builders import corpus_of, name, reading
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.findings import Kind, Role
from kgbuild.linking.papers import paper_nodes, winners
from kgbuild.roadmap.knowledge import Knowledge

OWN = Role.INTRODUCED


def sizes(knowledge):
    return {entity.id: len(entity.uses) for entity in knowledge.entities}


def arrows(*readings):
    return [(arrow.older.label, arrow.newer.label) for arrow in Knowledge.of(readings).arrows]


def test_spellings_and_short_and_long_forms_are_one_node():
    (entity,) = corpus_of(
        name("SVMs", long_form="support vector machines"), name("SVM"), name("Support Vector Machine")
    ).entities
    assert (entity.id, entity.label) == ("svm", "SVM")
    assert "supportvectormachine" in entity.merged_ids


def test_two_abbreviations_of_one_long_form_are_one_node():
    long_form = "convolutional neural network"
    names = [
        name("CNN", long_form=long_form),
        name("CNN", long_form="convolution network"),
        name("ConvNet", long_form=long_form),
    ]
    assert sizes(corpus_of(*names)) == {"cnn": 3}


def test_one_abbreviation_with_two_meanings_is_two_nodes():
    graph, wide = "graph convolutional network", "global convolutional network"
    defined = [name("GCN", long_form=graph)] * 2 + [name("GCN", long_form=wide, cited=2017)]
    knowledge = corpus_of(*defined, name("GCN"), name("GCN", cited=2017))
    assert sizes(knowledge) == {"gcn": 3, "gcn--globalconvolutionalnetwork": 2}


def test_a_newly_coined_abbreviation_does_not_capture_an_older_name():
    coined = reading("new", 2020, name("ADAM", OWN, "automatic detection of alpine moths"))
    knowledge = Knowledge.of([coined, reading("user", 2020, name("Adam", cited=2014))])
    assert sizes(knowledge) == {"adam": 1, "adam--automaticdetectionofalpinemoths": 1}


def test_a_rare_kind_is_outvoted_but_an_even_split_is_not():
    as_dataset = name("MNIST", kind=Kind.DATASET)
    assert [entity.kind for entity in corpus_of(name("MNIST"), *[as_dataset] * 4).entities] == [Kind.DATASET]
    assert len(corpus_of(name("MNIST"), as_dataset).entities) == 2


def test_years_come_from_the_introduction_then_citations_then_first_sight():
    knowledge = Knowledge.of(
        [
            reading("a", 2016, name("A", OWN), name("B", cited=2012), name("C")),
            reading("b", 2018, name("A", cited=2017), name("B", cited=2012), name("C")),
            reading("c", 2019, name("B", cited=2005)),
            reading("d", None, name("D")),
        ]
    )
    assert [entity.dating for entity in knowledge.entities] == [
        (2016, "introduced"),
        (2012, "cited"),
        (2016, "first-seen"),
        None,
    ]


def test_nobody_introduces_what_was_long_known():
    knowledge = Knowledge.of(
        [reading("late", 2019, name("LSTM", OWN)), reading("user", 2019, name("LSTM", cited=1997))]
    )
    assert [claim.role for claim in knowledge.claims] == [Role.MENTIONED, Role.USED]
    assert knowledge.entities[0].dating == (1997, "cited")


def test_nobody_introduces_what_its_contemporaries_take_for_granted():
    knowledge = corpus_of(name("CNN", OWN), name("CNN"), name("CNN"))
    assert knowledge.entities[0].dating == (2020, "first-seen")
    assert corpus_of(name("New", OWN), name("New"), name("New", cited=2020)).entities[0].dating == (2020, "introduced")


@pytest.mark.parametrize(
    ("short", "first", "second"),
    [
        ("BLSTM", "bidirectional LSTM", "bidirectional long short-term memory"),
        ("CRF", "conditional random field", "Conditional Random Filed"),
        ("DenseNet", "dense convolutional network", "densely connected convolutional network"),
    ],
)
def test_another_wording_of_a_long_form_is_no_homonym(short, first, second):
    assert len(corpus_of(name(short, long_form=first), name(short, long_form=second)).entities) == 1


def test_an_optional_noun_makes_no_new_node():
    spellings = ["k-means", "K-means clustering", "cross-entropy", "cross entropy loss", "softmax", "softmax loss"]
    assert sizes(corpus_of(*map(name, spellings))) == {"kmeans": 2, "crossentropy": 2, "softmax": 1, "softmaxloss": 1}


def test_a_name_coined_again_draws_no_backward_arrow():
    again = reading("b", 2020, name("X", OWN), name("Rival", cited=2018), compared=[(0, 1)])
    assert arrows(reading("a", 2016, name("X", OWN)), again) == []


def test_a_name_that_was_a_node_on_its_own_is_redirected_after_a_merge():
    (alone,) = corpus_of(name("generative adversarial networks")).entities
    (merged,) = corpus_of(name("GANs", long_form="generative adversarial networks")).entities
    assert alone.id in merged.merged_ids


def test_a_dated_copy_wins():
    copies = [
        reading("One Long Enough Title", year, file_name=file, authors=("Lee",))
        for file, year in (("a", None), ("b", 2016))
    ]
    assert winners(copies) == [1, 1]


def test_a_paper_never_uses_what_it_introduces():
    (claim,) = Knowledge.of([reading("a", 2019, name("FooNet"), name("Foo-Net", OWN))]).claims
    assert claim.role is OWN


def test_a_papers_own_method_follows_its_baselines_even_within_a_year():
    names = name("New", OWN), name("Old", cited=2012), name("Peer", cited=2017), name("Uncited")
    found = arrows(reading("a", 2017, *names, compared=[(0, 1), (0, 2), (0, 3)]))
    assert found == [("Old", "New"), ("Peer", "New"), ("Uncited", "New")]


def test_a_guessed_date_orders_nothing():
    names = name("Dated", cited=2012), name("Uncited"), name("Twin", cited=2012)
    assert arrows(reading("a", 2017, *names, compared=[(0, 1), (0, 2)])) == []


@given(
    st.lists(
        st.tuples(st.sampled_from([2016, 2017]), st.integers(0, 6), st.sampled_from(["compared", "extends"])),
        min_size=3,
        max_size=7,
    )
)
def test_the_roadmap_has_no_cycle(papers):
    readings = [
        reading(f"p{own}", year, name(f"M{own}", OWN), name(f"M{rival % len(papers)}"), **{link: [(0, 1)]})
        for own, (year, rival, link) in enumerate(papers)
    ]
    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(arrows(*readings)))


def test_a_cycle_within_a_year_loses_one_arrow():
    ring = [reading(own, 2017, name(own, OWN), name(rival), compared=[(0, 1)]) for own, rival in ("AB", "BC", "CA")]
    assert len(arrows(*ring)) == 2


def test_the_latest_version_of_a_paper_wins():
    title, authors = "One Long Enough Title", ("A Lee",)
    versions = [
        reading(title, 2017, name("A"), file_name=f"v{v}", authors=authors, arxiv_id="1701.00001", arxiv_version=v)
        for v in (2, 10)
    ]
    assert winners([*versions, reading(title.upper(), 2017, authors=authors)]) == [1, 1, 1]


def test_a_shared_doi_or_generic_title_does_not_merge_papers():
    readings = [
        reading("First", 2017, doi="10.1000/x"),
        reading("Second", 2017, doi="10.1000/x"),
        reading("Appendix", 2017, file_name="a", authors=("A Lee",)),
        reading("Appendix", 2017, file_name="b", authors=("A Lee",)),
    ]
    assert winners(readings) == [0, 1, 2, 3]
    assert len({node.id for node in paper_nodes(readings)}) == 4


@pytest.mark.parametrize("spellings", [("SteinGAN", "SteinGan"), ("ResNet", "Res-Net", "Res- Net", "ResNets")])
def test_letter_case_and_line_end_hyphens_make_no_new_node(spellings):
    assert len(corpus_of(*map(name, spellings)).entities) == 1


def test_near_names_stay_apart():
    datasets = [name(one, kind=Kind.DATASET) for one in ("CIFAR", "CIFAR-10", "CIFAR-100")]
    knowledge = corpus_of(name("Fast R-CNN"), name("Faster R-CNN"), *datasets)
    assert len(knowledge.entities) == 5
    assert knowledge.families == {}


@pytest.mark.parametrize(
    ("variant", "family"),
    [
        ("ResNet-50", "ResNet"),
        ("VGG16", "VGG"),
        ("BERT-large", "BERT"),
        ("BERT BASE", "BERT"),
        ("BERTLarge", "BERT"),
        ("EfficientNet-B0", "EfficientNet"),
        ("ViT-B/16", "ViT"),
        ("WRN-28-10", "WRN"),
        ("ResNeXt-101-32x4d", "ResNeXt"),
        ("Wide ResNet 50", "Wide ResNet"),
        ("FCN-8s", "FCN"),
        ("GPT-2 large", "GPT-2"),
    ],
)
def test_a_size_variant_points_to_its_family(variant, family):
    families = corpus_of(name(variant), name(family)).families
    assert {one.label: broader.label for one, broader in families.items()} == {variant: family}


@pytest.mark.parametrize(
    "pair",
    [
        ("GPT-2", "GPT"),
        ("YOLOv10", "YOLO"),
        ("SemEval-2017", "SemEval"),
        ("Freebase", "Free"),
        ("VGG16", "VGG1"),
        ("BM25", "BM"),
        ("YOLO9000", "YOLO"),
    ],
)
def test_a_version_is_no_size_variant(pair):
    assert corpus_of(*map(name, pair)).families == {}


def test_two_variants_make_a_family_that_no_paper_names():
    assert sizes(corpus_of(name("VGG-16"), name("VGG-19"), name("SSD300"))) == {
        "ssd300": 1,
        "vgg": 0,
        "vgg16": 1,
        "vgg19": 1,
    }


def test_a_name_coined_twice_is_told_apart_by_the_cited_paper():
    knowledge = Knowledge.of(
        [
            reading("first", 2016, name("DINO", OWN), authors=("A Caron",)),
            reading("second", 2019, name("DINO", OWN), authors=("B Zhang",)),
            reading("user 1", 2020, name("DINO", cited=2016, author="caron")),
            reading("user 2", 2020, name("DINO", cited=2019, author="zhang")),
            reading("user 3", 2018, name("DINO")),
        ]
    )
    assert {one.id: (one.label, len(one.uses), one.dating.year) for one in knowledge.entities} == {
        "dino": ("DINO", 3, 2016),
        "dino--zhang2019": ("DINO (Zhang 2019)", 2, 2019),
    }


def test_a_later_paper_by_the_same_people_coins_nothing():
    papers = [
        reading("short", 2016, name("DINO", OWN), authors=("A Caron", "C Lee")),
        reading("long", 2018, name("DINO", OWN), authors=("C Lee",)),
    ]
    assert sizes(Knowledge.of(papers)) == {"dino": 2}


def test_a_makers_prefix_joins_datasets_only_if_the_same_work_is_cited():
    def dataset(spelling, author):
        return name(spelling, kind=Kind.DATASET, cited=2014, author=author)

    assert len(corpus_of(dataset("MS COCO", "lin"), dataset("COCO", "lin")).entities) == 1
    assert len(corpus_of(dataset("MS COCO", "lin"), dataset("COCO", "chen")).entities) == 2
    tiny = [dataset("TINY IMAGENET", "deng"), *[dataset("Tiny ImageNet", "deng")] * 4]
    assert sizes(corpus_of(*tiny, dataset("ImageNet", "deng"))) == {"tinyimagenet": 5, "imagenet": 1}


def test_a_plural_in_capitals_is_one_only_beside_the_plain_plural():
    assert sizes(Knowledge.of([reading("a", 2020, name("CNNs"), name("CNNS"))])) == {"cnn": 2}
    assert sizes(Knowledge.of([reading("a", 2020, name("DART"), name("DARTS"))])) == {"dart": 1, "darts": 1}


def test_a_stated_extension_outranks_a_guessed_date_but_not_a_known_one():
    guessed = name("Base", cited=2015), name("Variant", cited=2012)
    assert arrows(reading("a", 2017, *guessed, compared=[(0, 1)], extends=[(1, 0)])) == [("Base", "Variant")]
    known = reading("b", 2015, name("Base", OWN)), reading("c", 2012, name("Variant", OWN))
    assert arrows(reading("a", 2017, *guessed, compared=[(0, 1)], extends=[(1, 0)]), *known) == [("Variant", "Base")]


def test_of_two_opposite_extensions_the_better_supported_holds():
    papers = [
        reading(f"p{n}", 2017, name("A"), name("B"), extends=[pair]) for n, pair in enumerate([(0, 1), (1, 0), (1, 0)])
    ]
    assert arrows(*papers) == [("A", "B")]
    assert arrows(*papers[:2]) == []


def test_a_stray_coinage_does_not_take_a_common_name():
    common = name("CNN", long_form="convolutional neural network", cited=1998, author="lecun")
    papers = [reading(f"p{number}", 2018, common) for number in range(3)]
    stray = reading("stray", 2019, name("CNN", OWN), authors=("A Smith",))
    assert sizes(Knowledge.of([*papers, stray])) == {"cnn": 3, "cnn--smith2019": 1}


def test_a_size_variant_is_no_successor_of_its_family():
    names = name("ResNet", cited=2015), name("ResNet-101", cited=2016)
    assert arrows(reading("a", 2017, *names, compared=[(0, 1)], extends=[(1, 0)])) == []


@pytest.mark.parametrize(
    "spellings", [("GloVe", "GloVe word embeddings"), ("Random Forest", "Random Forest Classifier")]
)
def test_a_noun_that_only_says_what_it_is_makes_no_new_node(spellings):
    assert len(corpus_of(*map(name, spellings)).entities) == 1


def test_a_capitalised_network_is_part_of_the_name():
    assert len(corpus_of(name("Attention"), name("Attention Network")).entities) == 2


def test_a_page_number_read_as_a_year_neither_dates_nor_splits():
    coined = reading("origin", 2017, name("PSN", OWN, "point set network"), authors=("C Qi",))
    citing = reading("user", 2018, name("PSN", cited=2005, author="qi"))
    assert [(one.id, one.dating.year) for one in Knowledge.of([coined, citing]).entities] == [("psn", 2017)]
    (entity,) = corpus_of(name("PSN", cited=2005, author="qi"), name("PSN", cited=2017, author="qi")).entities
    assert entity.dating == (2017, "cited")


def test_a_label_loses_its_line_end_hyphen():
    assert corpus_of(name("batch normal- ization")).entities[0].label == "batch normalization"


def method_labels(knowledge):
    return sorted(entity.label for entity in knowledge.entities if entity.kind is Kind.METHOD)


def year_of(knowledge, label):
    (entity,) = (one for one in knowledge.entities if one.label == label)
    return entity.dating.year, entity.dating.basis


def test_two_works_stay_apart_though_one_abbreviation_serves_both():
    defined = [name("FBN", long_form=long) for long in ("Fast Box-Net", "Faster Box-Net")]
    cited = [name("Fast Box-Net", cited=2015, author="lee"), name("Faster Box-Net", cited=2015, author="wu")] * 5
    assert method_labels(corpus_of(*defined, *cited)) == ["Fast Box-Net", "Faster Box-Net"]


def test_a_rare_reading_of_a_name_does_not_take_the_papers_that_cite_the_printed_version():
    coined = reading("own", 2018, name("MOTH", Role.INTRODUCED, "Masked Open Text Heads"), authors=("Ann Lee",))
    stray = reading("stray", 2020, name("MOTH", long_form="made of two halves", cited=2019, author="lee"))
    users = [reading(f"user {n}", 2020, name("MOTH", cited=2019, author="lee")) for n in range(3)]
    (main,) = (one for one in Knowledge.of([coined, stray, *users]).entities if one.introduced_by)
    assert len(main.uses) == 4


def test_a_shortened_name_joins_its_long_one_only_by_the_same_work():
    long = [name("Progressive Moth", cited=2018, author="lee")] * 2
    assert method_labels(corpus_of(*long, name("ProMoth", cited=2017, author="lee"))) == ["Progressive Moth"]
    assert len(method_labels(corpus_of(*long, name("ProMoth", cited=2018, author="wu")))) == 2


def test_a_work_is_dated_by_its_first_version_and_a_variant_by_its_family():
    printed = [name("MothNet", cited=2017, author="lee")] * 4
    others = [name("MothNet", cited=2016, author="lee"), name("MothNet", cited=2015, author="wu"), name("MothNet-50")]
    knowledge = corpus_of(*printed, *others, name("HawkNet", cited=1906))
    assert [year_of(knowledge, label) for label in ("MothNet", "MothNet-50", "HawkNet")] == [
        (2016, "cited"),
        (2016, "cited"),
        (2019, "cited"),
    ]


def test_a_claim_to_introduce_falls_if_the_others_cite_someone_else():
    claim = reading("claim", 2019, name("MothNet", Role.INTRODUCED, cited=2018), authors=("Bo Wu",))
    users = [reading(f"user {n}", 2020, name("MothNet", cited=2018, author="lee")) for n in range(4)]
    assert year_of(Knowledge.of([claim, *users]), "MothNet") == (2018, "cited")


def test_no_arrow_leads_from_a_method_to_a_baseline_of_its_own_paper():
    own = reading("own", 2017, name("MothNet", Role.INTRODUCED), name("HawkNet", cited=2018), compared=[(0, 1)])
    assert Knowledge.of([own]).arrows == []


def test_a_true_year_that_looks_like_an_arxiv_id_stays():
    readings = [reading(str(year), year, name("PCA", cited=1901)) for year in (2014, 2020, 2021)]
    assert year_of(Knowledge.of(readings), "PCA") == (1901, "cited")


def test_a_paper_with_page_lists_gives_no_year_that_may_be_a_page():
    sound = reading("sound", 2018, name("PSN", cited=2017, author="qi"), name("Old", cited=2006, author="roy"))
    names = name("PSN", cited=2005, author="qi"), name("Old", cited=2006, author="roy"), name("New", cited=2006)
    years = {one.label: one.dating for one in Knowledge.of([sound, reading("paged", 2019, *names)]).entities}
    assert years == {"PSN": (2017, "cited"), "Old": (2006, "cited"), "New": (2019, "first-seen")}


def test_one_papers_slip_makes_neither_a_label_nor_another_methods_alias():
    assert method_labels(corpus_of(*[name("k-means")] * 30, name("k-mean"))) == ["k-means"]
    usual, slip = (name(short, long_form="stochastic gradient descent") for short in ("SGD", "SGC"))
    other = name("SGC", long_form="simple graph convolution")
    entities = corpus_of(*[usual] * 30, slip, other, other).entities
    assert {one.label: one.aliases for one in entities} == {
        "SGD": ("stochastic gradient descent",),
        "SGC": ("simple graph convolution",),
    }


def test_a_stray_citation_does_not_date_a_textbook_method():
    (entity,) = corpus_of(name("Bicubic", cited=2019), *[name("Bicubic")] * 20).entities
    assert entity.dating == (2020, "first-seen")


def test_a_meaning_that_no_paper_spells_out_is_a_node_of_its_own():
    spelt = name("FST", long_form="finite state transducer", cited=1997, author="mohri")
    knowledge = corpus_of(spelt, name("FST"), *[name("FST", cited=2013, author="papazoglou")] * 3)
    assert sizes(knowledge) == {"fst": 4, "fst--finitestatetransducer": 1}
