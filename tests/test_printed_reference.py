import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgbuild.extractors.printed_reference import printed_reference
from kgbuild.paper import Reference


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee, Bo K. Roe, and Cy van Dam. 2016. Sorting with owls. In Proceedings of Birds 2015, pages 1990–1999.",
        "[3] A. Lee, B. K. Roe, and C. van Dam. Sorting with owls. Birds, 12(3):2001–2010, 2016.",
        "Lee, A., Roe, B. K., and van Dam, C. Sorting with owls. In Birds, pp. 1-9, 2016.",
        "Lee, Ann, Roe, Bo K, and van Dam, Cy. Sorting with owls. Birds, 2016b.",
        "Lee, A., Roe, B.-K., & van Dam, C. (2016). Sorting with owls. Birds, 12, 1–9.",
        "Lee, A.; Roe, B. K.; and van Dam, C. 2016. Sorting with owls. In Birds.",
        "12. Lee, A., Roe, B.K., van Dam, C.: Sorting with owls. In: Birds. (2016) 1–9",
        "[1] A. Lee, B. K. Roe, and C. van Dam, “Sorting with owls,” in Birds, 2016, pp. 1–9.",
        "A. Lee, B.K. Roe, C. van Dam, Sorting with owls, in: Birds, 2016.",
        "Lee, Ann, Bo K. Roe, and Cy van Dam, “Sorting with owls,” Birds, 2016.",
        "LRD16 A. Lee, B. Roe, and C. van Dam, editors. Sorting with owls. Birds, 2016.",
        "Lee A, Roe BK, van Dam C (2016) Sorting with owls. Birds 12:1–9",
        "Lee A, Roe BK, van Dam C. Sorting with owls. Birds. 2016;12:1–9.",
        "[Lee et al., 2016] Ann Lee, Bo Roe, Cy van Dam, et al. Sorting with owls. Birds, 2016.",
    ],
)
def test_styles(text):
    assert printed_reference(text) == Reference("Sorting with owls", ("Lee", "Roe", "Dam"), 2016)


def test_a_name_that_opens_the_title_is_no_author():
    reference = printed_reference("Lee, A. and Roe, B. Owlnet: A sorter. arXiv preprint arXiv:1412.1980")
    assert reference == Reference("Owlnet: A sorter", ("Lee", "Roe"), 2014, None, "1412.1980")


def test_the_year_is_not_taken_from_a_doi():
    reference = printed_reference("A. Lee. Owls. Birds, 2016. doi: 10.1109/BIRD.2015.7.")
    assert (reference.year, reference.doi) == (2016, "10.1109/bird.2015.7")


@given(st.text("Aab .,:;()[]“”2019-&"))
def test_any_text_gives_a_reference(text):
    assert len(printed_reference(text).title) <= len(text)
