"""One line of Ovid MEDLINE's syntax, translated to PubMed's."""

import re
from collections.abc import Collection
from itertools import product
from math import prod

from lark import Token

from bench_pipeline.strategies.ovid_limits import limits
from bench_pipeline.strategies.ovid_terms import FieldTags, has_wildcard, heading, pubmed_tags, term
from bench_pipeline.strategies.parsing import Parsed, line_range, parse
from bench_pipeline.strategies.syntaxes import LINE_RANGE, OVID_FIELD, PUBMED_TAG, unquoted
from bench_pipeline.strategies.tree import (
    Change,
    Node,
    Reference,
    Term,
    Unreadable,
    joined,
    left_to_right,
    walk,
)

_RANGE = LINE_RANGE.replace("/", r"\/")
_GRAMMAR = rf"""
start: _near (OPERATOR _near)*
_near: _unit | near
near: _unit (ADJ _unit)+
_unit: _atom | fielded | heading | range
_atom: words | "(" start ")"
fielded: _atom FIELDS
heading: words SLASH
range: RANGE
words: (WORD | PHRASE)+

RANGE.5: /{_RANGE}/i
OPERATOR.4: /(and|or|not)(?![^\s("])/i
ADJ.4: /adj\d{{0,3}}(?![^\s("])/i
FIELDS.3: /{OVID_FIELD}/i
SLASH.2: /\/((?!or\b)[a-z]{{2}}\b(\s*,\s*[a-z]{{2}}\b)*)?/i
PHRASE: /"[^"]*"[*$]?/
WORD: /((?!{OVID_FIELD})[^\s()"\[\]\/]|\/(?=\w{{3}}|\d))+/i
%ignore /\s+/
%ignore /\[[^][]*\]/
"""
_NOTE = re.compile(r"(?<=[./\d])\s\[[^][]*\]")
_MISTYPED_FIELD = re.compile(
    r"(?i)\.(?:ti|ab|tw|mp|kf|kw|sh|pt|af)(?:abs?)?(?:[,;:.]\S*)?$|(?<!\S)ti[,;]ab\S*$"
)
_MOST_PAIRS = 40
_ANYWHERE = Change("wider", "adj becomes AND, as PubMed has no proximity for these terms")


def read_line(text: str, earlier: Collection[int], spell_out: bool = True) -> Node:
    """`spell_out` lets `adj` become a list of phrases even where that repeats wildcards."""
    bare = unquoted(text)
    if tag := PUBMED_TAG.search(_NOTE.sub("", bare)):
        raise Unreadable(
            f"{tag[0]} is PubMed's syntax, in a strategy that is otherwise Ovid's. "
            "Write every line in one syntax."
        )
    if re.search(r"(?i)/freq\s*=", bare):
        raise Unreadable("PubMed cannot count how often a word occurs. Leave out /freq.")
    if re.match(r"(?i)from \d+ keep |\d+ use \w+$", text):
        raise Unreadable("it picks records or databases of one Ovid session. Leave it out.")
    command = re.sub(r"\s\[[^][]*\]$", "", text)
    if same := re.fullmatch(r"(?i)remove duplicates from (\d{1,9})", command):
        return Reference(int(same[1]))
    if limited := re.fullmatch(r"(?i)limit (\d{1,9}) to (.+)", command):
        return joined("AND", [Reference(int(limited[1])), limits(limited[2])])
    tree = parse(_GRAMMAR, text)
    node = _translated(tree, None, spell_out)
    if _has_adj_on_a_line(tree, earlier) or (
        _has_only_line_numbers(command, earlier) and any(isinstance(n, Term) for n in walk(node))
    ):
        raise Unreadable(
            "PubMed can join lines only with `and`, `or` and `not`, as in `1 or 2`. Put a field or "
            "`adj` on the words themselves. To search for a number, put it in quotes."
        )
    return node


def _has_only_line_numbers(text: str, earlier: Collection[int]) -> bool:
    rest = re.sub(rf"(?i){OVID_FIELD}|adj\d*|and|or|not|[#(),+&-]", " ", text).split()
    return bool(rest) and all(word.isdecimal() and int(word[:9]) in earlier for word in rest)


def _has_adj_on_a_line(tree: Parsed, earlier: Collection[int]) -> bool:
    """Under a field a number is a word, as in `(type adj 2).ti.`."""
    inner = _trees(tree)
    if tree.data == "fielded" or (tree.data == "near" and inner[-1].data == "fielded"):
        return False
    if tree.data == "near":
        words = (" ".join(_tokens(one)) for one in tree.find_data("words"))
        return any(word.isdecimal() and int(word[:9]) in earlier for word in words)
    return any(_has_adj_on_a_line(one, earlier) for one in inner)


def _trees(tree: Parsed) -> list[Parsed]:
    return [child for child in tree.children if not isinstance(child, Token)]


def _tokens(tree: Parsed) -> list[str]:
    return [str(child) for child in tree.children if isinstance(child, Token)]


def _words(tree: Parsed) -> str:
    words = " ".join(" ".join(_tokens(tree)).replace('"', "").split())
    if field := _MISTYPED_FIELD.search(words):
        raise Unreadable(
            f"`{field[0]}` would be searched as text. Write fields as in `zinc.ti,ab.`, outside "
            "any quotes."
        )
    return words


def _translated(tree: Parsed, tags: FieldTags | None, spell_out: bool) -> Node:
    """`tags` are those of a field that follows a bracket round it."""
    inner, tokens = _trees(tree), _tokens(tree)
    match tree.data:
        case "range":
            return line_range(tokens[0])
        case "heading":
            return heading(_words(inner[0]), re.findall(r"\w+", tokens[0]))
        case "fielded":
            fields = re.findall(r"\w+", tokens[0].lower())
            return _translated(inner[0], pubmed_tags(fields), spell_out)
        case "words" if tags is None and re.fullmatch(r"#?\d{1,9}", " ".join(tokens)):
            return Reference(int(tokens[0].lstrip("#")))
        case "words" if tags is None and tokens[0].lower() == "exp":
            raise Unreadable("a heading after `exp` must end in a slash, as in `exp Zinc/`.")
        case "words":
            return term(_words(tree), tags or pubmed_tags(["mp"]))
        case "near":
            return _near(tree, tags or pubmed_tags(["mp"]), spell_out)
    operators = [token.upper() for token in tokens]
    if "OR" in operators and set(operators[operators.index("OR") :]) != {"OR"}:
        raise Unreadable("`or` comes before `and` or `not`. Add brackets to say which is first.")
    first, *rest = (_translated(one, tags, spell_out) for one in inner)
    return left_to_right(first, zip(operators, rest, strict=True))


def _near(tree: Parsed, tags: FieldTags, spell_out: bool) -> Node:
    inner, gaps = _trees(tree), [token[3:] for token in _tokens(tree)]
    if inner[-1].data == "fielded":
        # In `a adj b.ti.` both words must be in the one field.
        tags = pubmed_tags(re.findall(r"\w+", _tokens(inner[-1])[0].lower()))
        inner[-1] = _trees(inner[-1])[0]
    sides = [_choices(one) for one in inner]
    if 0 < prod(map(len, sides)) <= _MOST_PAIRS:
        phrases = [" ".join(words) for words in product(*sides)]
        is_plain = not any(map(has_wildcard, phrases))
        if not any(gaps) and (is_plain or spell_out or len(phrases) == 1):
            return joined("OR", (term(phrase, tags) for phrase in phrases))
        are_pairs = all(re.fullmatch(r"\w+ \w+", phrase) for phrase in phrases)
        if is_plain and are_pairs and tags.keys() <= {"ti", "tiab"}:
            ((tag, changes),) = tags.items()
            between = max(0, int(gaps[0]) - 1)
            return joined("OR", (Term(f'"{p}"[{tag}:~{between}]', changes) for p in phrases))
    return joined("AND", (_translated(one, tags, spell_out) for one in inner), _ANYWHERE)


def _choices(tree: Parsed) -> list[str]:
    """The words or phrases that it is a choice of; none if it is anything more."""
    if tree.data == "words":
        return [_words(tree)]
    if tree.data != "start" or any(token.lower() != "or" for token in _tokens(tree)):
        return []
    choices = [_choices(one) for one in _trees(tree)]
    return [words for some in choices for words in some] if all(choices) else []
