"""Makes docs/sdk-reference.md from the SDK's source. `scripts/sdk-reference` runs it."""

import re
from pathlib import Path

import griffe

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/sdk-reference.md"

INTRODUCTION = """\
# Python SDK reference

<!-- Made from the docstrings by scripts/sdk-reference. Do not edit. -->

Every public name, with its arguments. To learn the SDK, read [workflows](workflows.md),
[activities](activities.md) and [the client](client.md). [Coming from Temporal](from-temporal.md)
covers `tailrace.temporal`, and [Agent frameworks](frameworks.md) their integrations.
A call that is shown without types takes them from the workflow, handler
or activity that it is given.
"""

# Each contributes its `__all__`, or else the classes that it defines.
MODULES = [
    "tailrace",
    "tailrace.workflow",
    "tailrace.activity",
    "tailrace.testing",
    "tailrace.interceptors",
    "tailrace.codecs",
    "tailrace.opentelemetry",
    "tailrace.contrib.chat",
    "tailrace.contrib.fastapi",
    "tailrace.client.options",
    "tailrace.client.descriptions",
    "tailrace.client.streams",
    "tailrace.client.channels",
    "tailrace.client.schedules",
    "tailrace.client.batches",
    "tailrace.client.limits",
    "tailrace.client.task_queues",
    "tailrace.client.namespaces",
    "tailrace.client.interceptors",
]


def resolved(member):
    return member.final_target if member.is_alias else member


def public_members(module):
    if module.exports is not None:
        return [resolved(module[str(name)]) for name in sorted(module.exports, key=str)]
    defined = [it for it in module.members.values() if not it.is_alias and it.is_class]
    return [it for it in defined if not it.name.startswith("_")]


def one_line(text):
    return " ".join(text.split())


def prose(member):
    parts = []
    for section in member.docstring.parse("google", warnings=False) if member.docstring else []:
        if isinstance(section.value, str):
            parts.append(section.value)
        elif isinstance(section.value, list):
            parts.append(
                "\n".join(
                    f"- `{getattr(it, 'name', '') or it.annotation}`: {one_line(it.description)}"
                    for it in section.value
                )
            )
        else:
            parts.append(f"{section.title}: {section.value.description}")
    return parts


def default_of(function, parameter):
    """A constant is shown by its value, and a marker for "not given" as `...`."""
    default = str(parameter.default)
    if not re.fullmatch(r"[A-Z_]{2,}", default):
        return default
    value = str(resolved(function.module[default]).value)
    return value if re.fullmatch(r"[\d._]+|'.*'", value) else "..."


def signature(function, name):
    """An overloaded function's own types are too wide to be of use, so they are left out."""
    kinds, arguments, has_star = griffe.ParameterKind, [], False
    for it in function.parameters:
        if it.name in ("self", "cls"):
            continue
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(it.kind, "")
        if it.kind is kinds.keyword_only and not has_star:
            arguments.append("*")
        has_star = has_star or it.kind in (kinds.var_positional, kinds.keyword_only)
        is_typed = it.annotation and (not function.overloads or "Unpack" in str(it.annotation))
        text = f"{stars}{it.name}: {it.annotation}" if is_typed else stars + it.name
        if it.default is not None and not stars:
            text += (" = " if is_typed else "=") + default_of(function, it)
        arguments.append(text)
    start = f"{'async ' if 'async' in function.labels else ''}{name}("
    has_result = function.returns and not function.overloads and function.name != "__init__"
    end = f") -> {function.returns}" if has_result else ")"
    return f"`{start}{', '.join(arguments)}{end}`"


def field(attribute):
    text = attribute.name + (f": {attribute.annotation}" if attribute.annotation else "")
    is_declared = "class-attribute" in attribute.labels or "dataclass" in attribute.parent.labels
    if is_declared and attribute.value is not None and "field(" not in str(attribute.value):
        text += f" = {attribute.value}"
    explanation = f": {one_line(attribute.docstring.value)}" if attribute.docstring else ""
    return f"- `{text}`{explanation}"


def class_body(kind, documented):
    """What it inherits is repeated, unless that base has an entry of its own."""
    bases = [it for it in kind.mro() if it.path in documented]
    members = {
        name: member
        for name, member in ((name, resolved(it)) for name, it in kind.all_members.items())
        if not any(member.parent is base or member.parent in base.mro() for base in bases)
    }
    parts = [f"Extends `{bases[0].name}`."] if bases else []
    constructor = members.get("__init__")
    explains_arguments = kind.docstring and "Args:" in kind.docstring.value
    if constructor and constructor.lineno and (constructor.docstring or explains_arguments):
        parts += [signature(constructor, kind.name), *prose(kind), *prose(constructor)]
    else:
        parts += prose(kind)
    public = [it for name, it in members.items() if not name.startswith("_")]
    if fields := [
        field(it) for it in public if it.is_attribute and (it.docstring or it.annotation)
    ]:
        parts.append("\n".join(["Fields:", *fields]))
    for method in (it for it in public if it.is_function):
        parts.append(f"#### {signature(method, f'{kind.name}.{method.name}')}")
        parts += prose(method)
    return parts


def entry(member, documented):
    if member.is_class:
        body = class_body(member, documented)
    elif member.is_function:
        body = [signature(member, member.name), *prose(member)]
    else:
        body = [f"`{member.name} = {member.value}`", *prose(member)]
    return [f"### `{member.name}`", *body]


def reference():
    package = griffe.load("tailrace", search_paths=[ROOT / "sdk"], allow_inspection=False)
    documented, sections = set(), {}
    for path in MODULES:
        members = public_members(package.modules_collection[path])
        sections[path] = [it for it in members if not it.is_module and it.path not in documented]
        documented |= {it.path for it in sections[path]}
    contents = "\n".join(f"- [`{path}`](#{path.replace('.', '')})" for path in MODULES)
    parts = [INTRODUCTION.strip(), contents]
    for path, members in sections.items():
        parts.append(f"## `{path}`")
        for member in members:
            parts += entry(member, documented)
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
