import tarfile

import pytest
from builders import drafted
from hypothesis import given, settings
from hypothesis import strategies as st

from kgbuild.errors import PaperError
from kgbuild.extractors.latex import limits
from kgbuild.extractors.latex.reader import is_main_file, read_latex
from kgbuild.paper import Form, Part, Reference, Source

PAPER = r"""\documentclass{article}
\usepackage{ours}
\newcommand{\data}[1][Lake]{#1Set\xspace}
\title{\model: Counting\\ Herons\thanks{Paid for by nobody.}}
\author{Zo\"e Br\'{e}lan$^{1,a}$ \quad Ian Oster\footnotemark[1] \\ Reed Works \And Uma Tal \\ Marsh University}
\date{March 4, 2021}
\begin{document}
\maketitle
\begin{abstract}We count herons with \model.\end{abstract}
\section{Introduction}\label{sec:intro}
Müller's \model beats WadeNet~\cite{wade_19,reed} by 5\% (Table~\ref{tab:main}). % not this
\citet{wade_19} made \data.\footnote{See \url{https://example.org/a_b%20c}.}
\input{parts/results}
\section*{Acknowledgments}
We thank the herons.
\bibliography{works}
\appendix
\section{Details}\label{sec:details}
More on \data[Pond] here.
\end{document}
Notes to self.
"""
RESULTS = r"""\section{Experiments}
\subsection{Results}
See \cref{sec:details} and \autoref{fig:bird}.
\begin{table*}[t]\centering\setlength\tabcolsep{3pt}
\resizebox{\linewidth}{!}{\begin{tabular}{@{}l|cc@{}}\toprule[1pt]
\multirow{2}{*}{Method} & \multicolumn{2}{c}{\data} \\ \cmidrule(lr){2-3}
 & Day & \makecell{Late\\night} \\[2pt] \midrule
WadeNet \cite{wade_19} & 71.0 & -- \\
\rowcolor{gray!20} \model & \textbf{80.5}$_{\pm 0.2}$ & \begin{tabular}{c}60\\(R\&D)\end{tabular} \\ \bottomrule
\end{tabular}}
\caption{Accuracy of \model.}\label{tab:main}
\end{table*}
\begin{figure}\begin{tabular}{cc}a & b\\c & d\end{tabular}\includegraphics[width=2cm]{bird}
\caption[Short]{A heron.}\label{fig:bird}\end{figure}
"""
BIB = r"""@string{birds = "Birds"}
@article{broken, title = {Never {closed, year = 2001
@Article{Wade_19, title = {Wading {Nets} at 100% Speed}, journal = birds, year = 2019, year = 2019,
  author = {Lee, Ann and Bo {\"O}st and Cy van Dam}, doi = {10.1234/wade}}
@misc{unused, title = "Not cited"}
@misc(reed, title = "Reeds", author = "{Reed Team}", date = {2020-01-02}, eprint = {2001.00001})
"""
STYLE = r"\def\model{Heron\-Net\xspace}\def\section{\@startsection{section}}\renewcommand{\cite}[1]{gone}"
SOURCE = {"main.tex": PAPER, "parts/results.tex": RESULTS, "works.bib": BIB, "ours.sty": STYLE}
WADE = Reference("Wading nets", ("Lee", "Öst"), 2019)


def read(files, encoding="utf-8"):
    return drafted(read_latex({path: text.encode(encoding) for path, text in files.items()}))


def document(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def texts(paper, form=Form.SENTENCE):
    return [passage.text for passage in paper.passages if passage.form is form]


def rows(paper):
    return [[(row.text[c.start : c.end], c.column, c.width) for c in row.cells] for row in paper.passages if row.cells]


def test_a_paper_reads_as_it_is_printed():
    paper = read(SOURCE)
    assert paper.source is Source.LATEX
    assert paper.header.title == "HeronNet: Counting Herons"
    assert (paper.header.authors, paper.header.date) == (("Zoë Brélan", "Ian Oster", "Uma Tal"), "2021-03-04")
    assert texts(paper, Form.HEADING) == ["Introduction", "Experiments", "Results", "Details"]
    assert texts(paper, Form.CAPTION) == ["A heron.", "Accuracy of HeronNet."]
    assert [(passage.part, passage.text) for passage in paper.passages if passage.form is Form.SENTENCE] == [
        (Part.ABSTRACT, "We count herons with HeronNet."),
        (Part.INTRODUCTION, "Müller's HeronNet beats WadeNet [1, 2] by 5% (Table 1)."),
        (Part.INTRODUCTION, "Lee et al. [1] made LakeSet."),
        (Part.EXPERIMENTS, "See Appendix A and Figure 1."),
        (Part.APPENDIX, "More on PondSet here."),
        (Part.FOOTNOTE, "See https://example.org/a_b%20c."),
    ]
    assert rows(paper) == [
        [("Method", 0, 1), ("LakeSet", 1, 2)],
        [("Day", 1, 1), ("Late night", 2, 1)],
        [("WadeNet [1]", 0, 1), ("71.0", 1, 1), ("–", 2, 1)],
        [("HeronNet", 0, 1), ("80.5 ± 0.2", 1, 1), ("60 (R&D)", 2, 1)],
    ]
    assert paper.references == (
        Reference("Wading Nets at 100% Speed", ("Lee", "Öst", "Dam"), 2019, "10.1234/wade"),
        Reference("Reeds", ("Reed Team",), 2020, arxiv_id="2001.00001"),
    )
    marks = [(one.text[c.start : c.end], c.reference, c.year) for one in paper.passages for c in one.citations]
    assert marks == [("[1,", 0, 2019), ("2]", 1, 2020), ("Lee et al. [1]", 0, 2019), ("[1]", 0, 2019)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_line_ends_and_an_outer_folder_change_nothing(encoding, line_end):
    saved = {f"./Paper/{path.upper()}": text.replace("\n", line_end) for path, text in SOURCE.items()}
    assert read(saved, encoding) == read(SOURCE)


@pytest.mark.parametrize(
    ("preamble", "body", "printed"),
    [
        (r"\def\m/{Net}\def\p#1,#2;{#2 #1}", r"\m/ is \p good,very;", "Net is very good"),
        (r"\newcommand*\m[2]{#1-#2}", r"\m{Net}5 and \m AB wins", "Net-5 and A-B wins"),
        (r"\NewDocumentCommand{\m}{O{S} m}{#2-#1}", r"\m{Net} \m[L]{Net}", "Net-S Net-L"),
        (r"\let\old\emph\renewcommand{\emph}[1]{\old{#1}!}", r"\emph{Go} on", "Go! on"),
        (r"\def\m{A}\edef\m{\m B}\providecommand{\m}{C}", r"\m", "AB"),
        (r"\newcommand{\me}[1]{}\def\hits{Hits}", r"Good \me{fix this}\hits@10", "Good Hits@10"),
        (r"\def\each#1{\ifx#1\relax\else#1\each\fi}", r"\each{Net} wins", "Net wins"),
        (r"\makeatletter\def\etal{\@ifnextchar.{x}{y}}\makeatother", r"Lee \etal show", "Lee et al. show"),
        (r"\newenvironment{said}[1]{#1 says }{ twice}", r"\begin{said}{Lee}no\end{said}", "Lee says no twice"),
        (r"\newacronym{hn}{HN}{heron net}", r"\glspl{hn} or \gls{hn}", "heron nets (HNs) or HN"),
        ("", r"A \iffalse b \ifx\a\b c\fi { \else d\fi{} e \if0 f \fi g", "A d e g"),
        (r"\newif\iflong\longtrue", r"\iflong Long\else Short\fi", "Long"),
        (r"\def\v{1}", r"\ifnum\v=1 One\else Two\fi", "One"),
        (r"\newtoggle{x}\toggletrue{x}", r"\iftoggle{x}{A}{B}\ifthenelse{\equal{a}{b}}{C}{D}", "AD"),
        ("", "Net% gone\n  work \\begin{comment}\n{ no\n\\end{comment} \\verb|a_{%|", "Network a_{%"),
        ("", r"BERT$_{\text{large}}$ has $\alpha$ of $3\times10^{-4}$", "BERT large has α of 3 × 10 -4"),
        ("", r"So $$a$$ and \[b\] and $c$$d$ \begin{align*}e&f\end{align*} end", "So and and cd end"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", r"By \be x\label{e}\ee \eqref{e}", "By (1)"),
        ("", r"\looseness=-1 \vskip -0.1in A\vspace*{2mm} {\color{red}b} \textcolor[rgb]{0,0,1}{c}", "A b c"),
        ("", r"\IEEEPARstart{T}{he} ``na\"{\i}ve''---Net\cite{x}", 'The "naïve"—Net [1]'),
        ("", "A\\\\ [1mm] b\\hskip 1em 3D", "A b 3D"),
        (r"\titleformat{\section}{\bf}{}{}{}\pretocmd{\appendix}{}", r"\section{A}\label{a}In \ref{a}", "In 1"),
        (r"\patchcmd{\caption}{a}{b}\robustify\cite", "Text", "Text"),
        (r"\newcommand{\Title}{Net}", r"\Title", "Net"),
        ("", r"\paragraph{Net} is \unknown{kept}", "Net is kept"),
        ("", r"Open { and \end{itemize} $ shut }} on", "Open and shut on"),
    ],
)
def test_text(preamble, body, printed):
    assert " ".join(texts(read({"a.tex": document(body, preamble)}))) == printed


@pytest.mark.parametrize(
    "front",
    [
        r"""\twocolumn[\icmltitle{Herons}\begin{icmlauthorlist}\icmlauthor{Ann Lee}{x}\icmlauthor{Bo Ost}{x}
        \end{icmlauthorlist}\icmlaffiliation{x}{Reed Works}\vskip 0.3in]\printAffiliationsAndNotice{}ABSTRACT""",
        r"""\title{Herons}\author{\IEEEauthorblockN{Ann Lee}\IEEEauthorblockA{Reed Works, Lake Town}\and
        \IEEEauthorblockN{Bo Ost}}ABSTRACT\begin{IEEEkeywords}birds\end{IEEEkeywords}""",
        r"\title{Herons}\author{Ann~Lee,~\IEEEmembership{Senior Member,~IEEE,} and~Bo~Ost}\markboth{a}{b}ABSTRACT",
        r"""\title[H]{Herons}\author{Ann Lee}\email{a@b.c}\affiliation{\institution{Reed Works}}\author{Bo Ost}
        \acmYear{2018}\acmDOI{XXXXXXX.XXXXXXX}ABSTRACT\begin{CCSXML}<a>b</a>\end{CCSXML}\ccsdesc[5]{c}\keywords{d}""",
        r"\title{Herons}\author{Ann Lee\inst{1} \and Bo Ost\orcidID{0}}\institute{Reed Works}ABSTRACT",
        r"""\begin{frontmatter}\title{Herons\tnoteref{t}}\author[a]{Ann Lee\corref{c}}\ead{a@b.c}\author[a]{Bo Ost}
        \address[a]{Reed Works}ABSTRACT\begin{keyword}a \sep b\end{keyword}\end{frontmatter}""",
        r"\title{Herons}\author*[1]{\fnm{Ann} \sur{Lee}}\author[2]{\fnm{Bo} \sur{Ost}}\abstract{We count.}",
        r"\title{Herons}\author{\name Ann Lee \email a@b.c \\ \addr Reed Works \AND \name Bo Ost}ABSTRACT",
        r"""\title{Herons}\author{\begin{tabular}{cc}Ann Lee$^\dagger$ & Bo Ost\\Reed Works\end{tabular}}
        \date{\today}\section*{Abstract}We count.""",
    ],
    ids=["ICML", "IEEE", "IEEE journal", "ACM", "LNCS", "Elsevier", "Springer", "JMLR", "plain"],
)
def test_templates(front):
    front = front.replace("ABSTRACT", r"\begin{abstract}We count.\end{abstract}")
    paper = read({"a.tex": document(front + r"\maketitle\section{Start}Birds wade.")})
    assert (paper.header.authors, paper.header.year) == (("Ann Lee", "Bo Ost"), None)
    assert [passage.text for passage in paper.passages] == ["Herons", "We count.", "Start", "Birds wade."]
    assert paper.passages[1].part is Part.ABSTRACT


@pytest.mark.parametrize(
    "item",
    [
        r"\bibitem[{Lee and {\"O}st(2019{\natexlab{a}})}]{w} Ann Lee and Bo \"Ost. 2019{\natexlab{a}}."
        r"\newblock \href{https://example.org/2001}{Wading nets}. \newblock In \emph{Birds 2018}.",
        r"\bibitem{w} A.~Lee and B.~\"Ost, ``Wading nets,'' in \emph{Birds}.\hskip 1em plus 0.5em minus 0.4em\relax"
        r" Reed, 2019, pp. 2001--2009.",
        r"\bibitem{w} Lee, A., \"Ost, B.: Wading nets. In: Birds. pp. 1--9 (2019)",
        r"\bibitem[Lee and \"Ost(2019)]{w} \bibfield{author}{\bibinfo{person}{Ann Lee} {and} \bibinfo{person}{Bo"
        r" \"Ost}.} \bibinfo{year}{2019}\natexlab{}. \newblock \showarticletitle{Wading nets}. In"
        r" \bibinfo{booktitle}{\emph{Birds}}. \newblock",
        r"\bibitem{w} \bibinfo{author}{A.~Lee}, \bibinfo{author}{B.~\"Ost}, \newblock \bibinfo{title}{Wading nets},"
        r" \newblock \bibinfo{journal}{Birds} (\bibinfo{year}{2019}).",
    ],
    ids=["ACL", "IEEE", "LNCS", "ACM", "Elsevier"],
)
def test_bibliography_styles(item):
    guard = r"\expandafter\ifx\csname url\endcsname\relax\def\url#1{#1}\fi"
    bbl = rf"\begin{{thebibliography}}{{9}}{guard}{item}\end{{thebibliography}}"
    assert read({"a.tex": document(r"See \cite{w}.\bibliography{x}"), "a.bbl": bbl}).references == (WADE,)
    assert read({"a.tex": document(r"See \cite{w}." + bbl)}).references == (WADE,)


def test_biblatex():
    bbl = r"""\refsection{0}\entry{w}{article}{}
      \name{author}{2}{}{%
        {{hash=1}{%
           family={Lee}, familyi={L\bibinitperiod}, given={Ann}}}%
        {{hash=2}{family={{\"O}st}, given={Bo}}}}
      \field{labeltitlesource}{title}\field{title}{Wading {nets}}\field{year}{2019}\endentry"""
    paper = read({"a.tex": document(r"\textcite{w} wade \parencite[see][2]{w}.\printbibliography"), "a.bbl": bbl})
    assert (paper.references, texts(paper)) == ((WADE,), ["Lee and Öst [1] wade [1]."])


def test_each_grid_goes_with_its_caption():
    grid = r"\begin{tabular}{cc}%s & 1\end{tabular}"
    body = rf"""Text.\begin{{table}}{grid % "A"}\caption{{One}}{grid % "B"}\caption{{Two}}\end{{table}}
    \begin{{figure}}\caption{{Bird}}\captionof{{table}}{{Three}}{grid % "C"}\end{{figure}}
    \begin{{longtable}}{{cc}}\caption{{Four}}\\ & 1\\ \multirow{{-2}}{{*}}{{D}} & 2\end{{longtable}}"""
    paper = read({"a.tex": document(body)})
    found = [f"{passage.section}: {passage.text}" for passage in paper.passages if passage.part is Part.TABLE]
    expected = ["1: One", "1: A 1", "2: Two", "2: B 1", "3: Three", "3: C 1", "4: Four", "4: D 1", "4: 2"]
    assert found == [f"Table {one}" for one in expected]


def test_inputs_stay_inside_the_source(tmp_path):
    outside = tmp_path / "outside.tex"
    outside.write_text("Secret.")
    body = rf"\input a \include{{\dir/b}} \subfile{{c}} \import{{x/}}{{d}} \input{{{outside}}}\input{{../a}} End"
    sub = r"\documentclass[m]{subfiles}\begin{document}C\end{document} no"
    files = {"a.tex": r"A\endinput no", "x/b.tex": "B", "c.tex": sub, "x/d.tex": r"\input{b}\input{b}"}
    paper = read({"m.tex": document(body, r"\def\dir{x}"), **files})
    assert texts(paper) == ["A B C BB End"]
    assert "the included file ../a is not in the source" in paper.warnings


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        (document("Text"), True),
        ("% note\n\\input{head}\\begin{document}Text\\end{document}", True),
        ("% \\documentclass{article}\n% \\begin{document}\n\\section{A}", False),
        ("\\documentclass[tikz]{standalone}\\begin{document}x\\end{document}", False),
        ("# A guide\n```\n" + document("Text") + "```", False),
        ("", False),
    ],
)
def test_what_a_main_file_is(text, whole):
    assert is_main_file(text.encode()) is whole


@pytest.mark.parametrize(
    ("path", "title"),
    [("supp.tex", "Herons"), ("a.tex", "Supplementary Material"), ("main.tex", "Formatting Instructions for Birds")],
)
def test_a_longer_side_document_does_not_win(path, title):
    other = document("Other words. " * 100, rf"\title{{{title}}}")
    assert texts(read({path: other, "z.tex": document("The paper.", r"\title{Herons}")})) == ["The paper."]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"\input{b}", "includes itself"),
        (r"\def\a{\b}\def\b{\a}\a", "may call itself"),
        (r"\def\a#1{\a{#1#1}}\a{x}", "may call itself"),
        (r"\def\a{x}" + r"\edef\a{\a\a}" * 40, "grows"),
        (r"\cite[" * 40, "unclosed arguments"),
        ("{" * 100, "nested"),
        (r"\item[" * 2000, "nested"),
        ("x" * limits.MAX_FILE_BYTES, "larger than 5 MB"),
    ],
    ids=range(8),
)
def test_limits(body, cause):
    with pytest.raises(PaperError, match=cause):
        read({"a.tex": document(body), "b.tex": r"\input{c}", "c.tex": r"\input{b}"})


def test_a_source_needs_a_main_file():
    with pytest.raises(PaperError, match="no main file"):
        read({"a.tex": RESULTS})


SLIPS = [*"{}[]$&#%\\^_\x00\x11", r"\begin{", r"\end{table}", r"\def", r"\let", r"\ifnum", r"\if", r"\else", r"\cite"]
SLIPS += [r"\section", r"\caption", r"\multicolumn", r"\bibitem", r"\begin{tabular}", r"\verb", r"\'", "@a{", ""]


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(list(SOURCE)), st.integers(0, 999), st.integers(0, 30), st.sampled_from(SLIPS)))
)
def test_damage_gives_a_paper_or_a_named_error(damage):
    files = dict(SOURCE)
    for path, place, length, slip in damage:
        start = place * len(files[path]) // 1000
        files[path] = files[path][:start] + slip + files[path][start + length :]
    try:
        paper = read(files)
    except PaperError:
        return
    assert all(passage.text.isprintable() for passage in paper.passages)


@pytest.mark.parametrize(
    ("name", "title", "authors", "references", "row"),
    [
        ("1706.03762.tar.gz", "Attention Is All You Need", 8, 40, "GNMT + RL [38] 24.6 39.92"),
        ("1911.02782.gz", "S2ORC: The Semantic Scholar Open Research Corpus", 5, 55, "Total papers 81.1M"),
        ("2305.03393.tar.gz", "Optimized Table Tokenization for Table Structure Recognition", 5, 23, "PubTabNet"),
        ("2310.06825.tar.gz", "Mistral 7B", 18, 29, "Mistral 7B Pretrained 60.1%"),
        ("2412.19437.tar.gz", "DeepSeek-V3 Technical Report", 1, 104, "BBH (EM) 3-shot 78.8"),
    ],
)
def test_real_sources(shared, name, title, authors, references, row):
    with tarfile.open(shared / "data/papers/formats/latex" / name) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
    paper = drafted(read_latex(files), name)
    assert (paper.header.title, len(paper.header.authors), paper.warnings) == (title, authors, ())
    assert len(paper.references) == references
    assert any(text.startswith(row) for text in texts(paper, Form.ROW))
    assert all(mark.reference is not None for passage in paper.passages for mark in passage.citations if not mark.year)
