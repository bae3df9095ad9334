"""The grammar. Importing this builds the parser, so only the first filter pays for it."""

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

_GRAMMAR = r"""
?filter: _WHERE? any_of _NEWEST_FIRST? ";"?
?any_of: all_of (_OR all_of)*
?all_of: term (_AND term)*
?term: _NOT term -> negation
     | "(" any_of ")"
     | field OPERATOR value -> comparison
     | field _IS [NOT] _NULL -> is_null
     | field [NOT] _IN "(" value ("," value)* ")" -> one_of
     | field [NOT] _BETWEEN value _AND value -> between
     | field [NOT] _STARTS_WITH value -> starts_with
?field: NAME | QUOTED_NAME
?value: TEXT | NUMBER | BOOLEAN

_WHERE.3: /where\s+(?![=<>!]|(is|in|not|between|starts_with)\b)(?=\S)/i
_NEWEST_FIRST.3: /order\s+by\s+(?-i:StartTime)\s+desc\b/i
_OR.2: /or\b|\|\|/i
_AND.2: /and\b|&&/i
_NOT.2: /not\b/i
NOT.2: /not\b/i
_IS.2: /is\b/i
_NULL.2: /null\b/i
_IN.2: /in\b/i
_BETWEEN.2: /between\b/i
_STARTS_WITH.2: /starts(_|\s+)with\b/i
BOOLEAN.2: /(true|false)\b/i
OPERATOR: /<=|>=|==|!=|<>|[=<>]/
NAME: /[A-Za-z_][A-Za-z0-9_]*/
QUOTED_NAME: /`[A-Za-z_][A-Za-z0-9_]*`/
NUMBER: /-?[0-9]{1,100}(\.[0-9]+)?([eE][-+]?[0-9]+)?/
TEXT: /'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*"|\u2018[^\u2019]*\u2019|\u201c[^\u201d]*\u201d/s

%ignore /[\s\u200b\ufeff]+/
"""

_PARSER = Lark(_GRAMMAR, start="filter", parser="lalr")

# What to ask for, by a terminal that would have fitted. The first that applies is used.
_WANTED = {
    "NAME": "a field's name, such as in Field = 'value'",
    "TEXT": "a value: 'text' in quotes, a number, true or false",
    "OPERATOR": "=, !=, <, <=, >, >=, IN, BETWEEN, STARTS_WITH or IS NULL",
    "_NULL": "NULL",
    "_IN": "IN, BETWEEN or STARTS_WITH",
    "LPAR": "a list in brackets",
    "COMMA": "a comma or a closing bracket",
    "RPAR": "AND, OR or a closing bracket",
    "$END": "AND, OR or the end",
    "_AND": "AND",
}


class Malformed(Exception):
    def __init__(self, position: int, why: str) -> None:
        super().__init__(why)
        self.position = position


def read(text: str) -> Tree[Token]:
    try:
        return _PARSER.parse(text)
    except UnexpectedCharacters as error:
        position = error.pos_in_stream or 0
        is_quote = text[position] in "'\"\u2018\u201c"
        why = "this quote is never closed" if is_quote else "this character has no meaning here"
        raise Malformed(position, why) from None
    except UnexpectedToken as error:
        position = len(text) if error.token.type == "$END" else error.token.start_pos or 0
        if error.token.lower() in ("order", "group"):
            why = "there is no ORDER BY or GROUP BY: lists come newest first"
        elif error.token.lower() == "null" and "TEXT" in (error.accepts or ()):
            why = "write IS NULL or IS NOT NULL"
        else:
            fitting = [it for name, it in _WANTED.items() if name in (error.accepts or ())]
            why = f"expected {fitting[0] if fitting else _WANTED['$END']}"
        raise Malformed(position, why) from None
