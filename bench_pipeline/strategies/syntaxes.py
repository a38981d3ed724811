"""Telling whose syntax a strategy is in, by marks that no other has."""

import re

OVID_FIELD = r"\.(?!or\b)[a-z]{2}(?:\s*[,.]\s*(?!or\b)[a-z]{2}(?![\w*$?-]))*(?:\s*\.)?(?=[\s)\[]|$)"
LINE_RANGE = r"(?:and|or)\s*/\s*#?\d+(?:\s*[-,]\s*#?\d+)*"
PUBMED_TAG = re.compile(
    r"\[\s*(?:tiab|ti|ab|tw|mh|mesh|majr|sh|pt|la|au|ad|ta|ot|nm|rn|sb|dp|pdat|edat|crdt|uid|pmid"
    r"|all|filter|title|title/abstract|text words?|all fields|mesh (?:terms|major topic|subheading)"
    r"|subheading|publication type|language|supplementary concept|author|journal|date - \w+)"
    r"\s*(?::[^]]*)?\]",
    re.IGNORECASE,
)
_OVID = re.compile(
    r"\.(?:ti|ab|tw|mp|kf|kw|sh|pt|fs|af|hw)(?:,\s?[a-z]{2}\b|\.(?!\w)|(?=\s*(?:$|\)|or |and )))"
    r"|(?:^|[\s(])exp [^/\n]{1,120}/(?!\w{3}|or\b)|\sadj\d+\s|^[\d \t.#]{0,20}limit \d+ to ",
    re.IGNORECASE | re.MULTILINE,
)
_LIKELY_OVID = re.compile(
    rf"[a-z\")]/(?:[a-z]{{2}}(?:, ?[a-z]{{2}})*(?:$|\s\[)"
    r"|(?=\s*(?:$|[)\[(])|\s+\d|\s+(?:or|and|not)\s))"
    rf"|\sadj\s|\b{LINE_RANGE}",
    re.IGNORECASE | re.MULTILINE,
)
_COMBINATION = re.compile(
    rf"(?<![\w&])#\d+\)*\s+(?:and|or|not)\s|\s(?:and|or|not)\s+\(*#\d+\b|\b{LINE_RANGE}"
    r"|^(?:\d+[.)]?[ \t]+)?[ (]*S?\d{1,3}(?:[ )]+(?:and|or|not)[ (]+S?\d{1,3})+"
    r"[\d,()\t ]*$",
    re.IGNORECASE | re.MULTILINE,
)
_NO_QUESTION = re.compile(
    r"\.(?:ti|ab),(?:ab|ti)\b|[)$*]\.(?:tw|mp|ti|ab)\.|\) adj\d+ "
    r"|^[\d \t.]{0,20}exp [^/\n]{1,120}/(?!\w)"
    rf"|^[#\d.):\t ]{{0,20}}(?:{LINE_RANGE}|\(*#?\d+(?:\)* (?:and|or|not) \(*#?\d+)+)"
    r"[\d,()\t ]*$",
    re.IGNORECASE | re.MULTILINE,
)
_OTHERS = {
    "Cochrane Library (CENTRAL)": r"(?i:MeSH descriptor|\[mh [\"^\w]|\{(?:or|and) #\d)",
    "Embase": r"(?i:/(?:exp|mj)\b|'/(?:de|syn|br)\b|\]/(?:lim|py)\b|drug trade name"
    r"|^\W{0,9}(?:database:?\s*)?(?:ovid )?embase\b(?!.*(?:\.\w\w|\[|\bor\b)))",
    "Embase or Cochrane Library": r"(?i:[\w*'\")]:(?:ti|ab|kw)\b(?![^[]*\])|\b(?:near|next)/\d)",
    "EBSCO (CINAHL)": r"\(M[HM] \"|(?:^|OR |AND )\(*(?:TI|AB) [(\"]"
    r"|^\(*S\d+(?:\)* (?:AND|OR|NOT) \(*S\d+)+\)*$",
    "Scopus": r"\bTITLE-ABS(?:-KEY)?\s*\(",
    "Web of Science": r"\b(?:TS|TI|AB)\s?=\s?[(\"\w]",
    "Ovid PsycINFO": r"(?i:^\W{0,9}database:?\s*(?:APA )?PsycINFO)",
    # MEDLINE's long name may be wrapped, which leaves only its first year to know it by.
    "another of Ovid's databases": r"(?i:^(?!.*(?:medline|<1946 ))"
    r"[a-z][^<>]{2,120}<[^<>]*\d{4}[^<>]*>\s*$)",
}


def unquoted(text: str) -> str:
    return re.sub(r'"[^"\n]*"', '""', text)


def is_surely_a_strategy(text: str) -> bool:
    """For text that was given as a query, where a question is more likely."""
    return bool(_NO_QUESTION.search(text)) and (combines_lines(text) or is_ovid(text))


def is_ovid(text: str) -> bool:
    bare = unquoted(text)
    if _OVID.search(bare):
        return True
    return not PUBMED_TAG.search(bare) and bool(_LIKELY_OVID.search(bare))


def combines_lines(text: str) -> bool:
    return "\n" in text.strip() and bool(_COMBINATION.search(unquoted(text)))


def other_syntax(line: str) -> str | None:
    """The platform that the line is for, if it is neither PubMed nor Ovid MEDLINE."""
    bare = unquoted(line)
    return next((name for name, mark in _OTHERS.items() if re.search(mark, bare)), None)
