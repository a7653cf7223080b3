"""What the commands and environments of LaTeX, common packages and publishers' templates take, and are for.

A signature has "*" for a star, "[" for an optional argument and "{" for a required one. A command that is not
listed prints nothing itself, and its arguments stay as text.
"""


def _each(names_by_value: dict[str, str]) -> dict[str, str]:
    return {name: value for value, names in names_by_value.items() for name in names.split()}


SILENT = _each(
    {
        "[": "toprule midrule bottomrule addlinespace footnotemark pagebreak nopagebreak hdashline printbibliography",
        "*[{": """vspace hspace includegraphics includepdf includesvg epsfig color pagecolor cline cmidrule cdashline
            hhline Xhline arrayrulecolor phantom hphantom vphantom noalign thanks Thanks index marginpar todo
            usetikzlibrary documentclass pagestyle thispagestyle pagenumbering bibliographystyle setcitestyle
            captionsetup hypersetup lstset tikzset pgfplotsset tcbset sisetup setlist graphicspath linespread
            setstretch enlargethispage stepcounter refstepcounter newcounter newlength lstinputlisting verbatiminput
            fontfamily fontseries fontshape fontencoding selectlanguage urlstyle theoremstyle tnote needspace
            affiliation affil affiliations address institute institution ead orcid orcidID orcidlink inst keywords
            corref fnref tnoteref thanksref cortext fntext tnotetext journal authornote authornotemark titlenote
            titlerunning authorrunning ccsdesc Description received acks pacs markright IEEEmembership IEEEpubid
            IEEEauthorrefmark IEEEcompsocitemizethanks icmltitlerunning icmlkeywords printAffiliationsAndNotice
            BibitemShut bibAnnoteFile tag vspace* addvspace arabic roman alph value the SetKwInput""",
        "[{[[": "rowcolor cellcolor columncolor",
        "[{{": """rule setlength addtolength setcounter addtocounter settowidth fontsize markboth colorlet Xcline
            icmlaffiliation icmlcorrespondingauthor icmlsetsymbol pgfmathsetmacro inputminted numberwithin""",
        "*[{{{": "definecolor addcontentsline specialrule rowcolors crefname Crefname",
        "*{[{[": "newtheorem",
        "{[{": "newcolumntype",
        "*{{{{": "titlespacing",
    }
)
LAST_ARGUMENT = _each(
    {
        "[{{": "textcolor colorbox href foreignlanguage rotatebox hyperlink hypertarget adjustbox",
        "*{{{": "resizebox fcolorbox",
        "{[{": "scalebox",
        "{[[{": "raisebox",
        "[[[{{": "parbox",
        "*[[{": "makebox framebox makecell thead shortstack rothead hyperref num operatorname textls tcbox",
    }
)
ACCENTS = dict.fromkeys([*"'`\"^~=.cHkbdruv"], "{")
HEADINGS = ("chapter", "section", "subsection", "subsubsection")
ACRONYMS = "gls Gls glspl Glspl ac Ac acp acs acsp acl acf acrshort acrlong acrfull"
STRUCTURE = _each(
    {
        "": "appendix par and newblock newline tabularnewline quad bibliography endfirsthead endhead",
        "[": "item",
        "*[": "\\",
        "*{": "ref eqref autoref cref pageref nocite",
        "*[{": " ".join(HEADINGS) + " paragraph caption subcaption footnote title subtitle author date label bibitem",
        "*{[{": "captionof",
        "*[[{": "cite citet citeauthor citeyear",
        "[[{": "subfloat",
        "[{{": "bibinfo",
        "{{{": "multicolumn",
        "[{[{[{": "multirow",
        "{{": "icmlauthor texorpdfstring",
        "{": "abstract acmDOI acmYear IEEEauthorblockA url showarticletitle",
    }
)
OTHERS = _each(
    {
        "{": "name email ding textsuperscript textsubscript MakeUppercase uppercase",
        "{{": "frac nicefrac dfrac tfrac",
        "[{{": "diagbox backslashbox SI qty",
        "[{{{": "newacronym",
        "{[{": "acrodef acro newacro",
        "*[{": ACRONYMS,
    }
)
SIGNATURES = SILENT | LAST_ARGUMENT | ACCENTS | STRUCTURE | OTHERS

SAME_AS = _each(
    {
        "cite": "citep Citep citealp parencite autocite footcite supercite citenum shortcite citeyearpar onlinecite",
        "citet": "Citet citealt textcite Textcite newcite citeN citeA namecite",
        "citeauthor": "Citeauthor",
        "cref": "Cref vref",
        "ref": "subref labelcref",
        "title": "icmltitle aistatstitle mlsystitle Title TITLE",
        "author": "aistatsauthor Author",
        "icmlauthor": "mlsysauthor",
        "abstract": "Abstract ABSTRACT",
        "and": "And AND",
        "quad": "qquad hfill enspace",
        "newline": "linebreak",
        "tabularnewline": "cr",
        "appendix": "appendices",
        "paragraph": "subparagraph",
        "footnote": "footnotetext tablefootnote",
        "caption": "tablecaption topcaption tbl",
        "subfloat": "subfigure subtable",
        "bibinfo": "bibfield",
    }
)

FLOATS = _each(
    {
        "table": "table wraptable sidewaystable SCtable margintable longtable",
        "figure": "figure wrapfigure sidewaysfigure SCfigure marginfigure teaserfigure",
        "algorithm": "algorithm listing",
    }
)
GRIDS = _each(
    {
        "[{": "tabular longtable supertabular xtabular tblr longtblr NiceTabular tabu",
        "{[{": "tabular* tabularx tabulary xltabular NiceTabular*",
    }
)
ENVIRONMENTS = GRIDS | _each(
    {
        "[[[{": "minipage subfigure subtable",
        "[{[{": "wraptable wrapfigure",
        "[{": "thebibliography adjustbox multicols spacing array turn rotate otherlanguage varwidth",
        "{{": "list adjustwidth CJK CJK*",
        "": "document abstract center quote",
    }
)
DISPLAYS = frozenset(
    _each({"": "equation align alignat flalign gather multline eqnarray displaymath IEEEeqnarray dmath"})
)
UNREAD = frozenset(
    _each(
        {
            "": """tikzpicture pgfpicture picture pspicture forest algorithmic keyword keywords IEEEkeywords ack acks
            acknowledgments acknowledgements acknowledgement IEEEbiography IEEEbiographynophoto highlights
            graphicalabstract"""
        }
    )
)

# Templates define these in ways that cannot be followed, or their files are not in the source.
DEFAULTS = r"""
\def\onedot{.\xspace}\def\etal{et al\onedot}\def\eg{e.g\onedot}\def\ie{i.e\onedot}\def\etc{etc\onedot}
\def\vs{vs\onedot}\def\wrt{w.r.t\onedot}\def\cf{cf\onedot}\def\Eg{E.g\onedot}\def\Ie{I.e\onedot}
\def\LaTeX{LaTeX}\def\TeX{TeX}\def\BibTeX{BibTeX}\def\space{ }\def\slash{/}\def\enquote#1{``#1''}
\def\empty{}\def\percent{\%}\def\bgroup{}\def\egroup{}
"""
