"""What a tool takes, and what its result means. Nothing here needs the SDK."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from bench_pipeline.errors import suggestion
from bench_pipeline.net.faults import BadKey, Fault, NoCredit, Refused, Retry, Throttled
from bench_pipeline.net.messages import Reply

Schema = Mapping[str, Any]

# An error has no code, so only its words tell what to do next.
_ERRORS: list[tuple[type[Fault], str]] = [
    (Throttled, r"\b429\b|rate.?limit|too many requests"),
    (NoCredit, r"\b402\b|payment required|(insufficient|no|out of) (credit|funds|balance)"),
    (BadKey, r"\b401\b|unauthori[sz]ed|(invalid|missing|bad) (api.?)?key|authentication failed"),
    (Retry, r"\b50[0234]\b(?! (hits|results))|timed? ?out|unavailable|try again"),
]


def mismatch(tool: str, arguments: Mapping[str, Any], schemas: Mapping[str, Schema]) -> str | None:
    """A server may ignore an argument that it does not know, such as a misspelt date limit."""
    if tool not in schemas:
        return f"it has no tool '{tool}'. {suggestion(tool, schemas)}"
    schema = schemas[tool]
    missing = (name for name in schema.get("required", ()) if name not in arguments)
    problems = [*_unknown(arguments, schema, schema), *(f"needs '{name}'" for name in missing)]
    return f"the tool '{tool}' {problems[0]}" if problems else None


def _unknown(arguments: Mapping[str, Any], schema: Schema, root: Schema) -> Iterator[str]:
    forms = list(_forms(schema, root))
    known = {name: one for form in forms for name, one in form.get("properties", {}).items()}
    if not known or any(form.get("additionalProperties") for form in forms):
        return
    for name, value in arguments.items():
        if name not in known:
            yield f"has no argument '{name}'. {suggestion(name, known)}"
        elif isinstance(value, dict) and isinstance(known[name], dict):
            yield from _unknown(value, known[name], root)


def _forms(schema: Schema, root: Schema) -> Iterator[Schema]:
    for form in (schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield root.get("$defs", {}).get(form.get("$ref", "").rpartition("/")[2], form)


def fault_of(text: str, arguments: Mapping[str, Any]) -> Fault:
    """An error that repeats the query is not judged by the query's words."""
    words = text
    for value in arguments.values():
        if isinstance(value, str) and value:
            words = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", " ", words)
    kind = next((kind for kind, sign in _ERRORS if re.search(sign, words, re.IGNORECASE)), Refused)
    why = f"the tool failed: {Reply(0, text.encode()).excerpt}"
    return kind(why, billed=kind in (Retry, Refused))


def value_of(result: Mapping[str, Any], is_list: bool) -> Any:
    """What the tool returned. Without structured content a list comes as a block for each item."""
    value = result["structured"]
    if value is None:
        items = list(map(_parsed, result["texts"]))
        whole = len(items) == 1 and (isinstance(items[0], list) or not is_list)
        return items[0] if whole else items
    if isinstance(value, dict) and list(value) == ["result"]:
        # The SDK's servers wrap whatever is not an object.
        if isinstance(value["result"], str):
            return _parsed(value["result"])
        return value["result"] if is_list else value
    return value


def _parsed(text: str) -> Any:
    try:
        return Reply(200, text.encode()).json()
    except Retry:
        raise ValueError("the tool's text is not JSON") from None
