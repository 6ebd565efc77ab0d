"""absl flags made from settings dataclasses, so that each setting is declared once."""

import re
from dataclasses import MISSING, Field, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from absl import flags

from dwid_tf.errors import DwidError

T = TypeVar("T")

_PACKAGE = Path(__file__).parents[1]
_DEFINERS: dict[Any, Any] = {
    bool: flags.DEFINE_bool,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    tuple[Path, ...]: flags.DEFINE_multi_string,
}


def parse(kind: type[T], arguments: list[str]) -> tuple[T, list[str]]:
    """The settings that these arguments give, and the arguments that are not flags."""
    values = _define(kind, flags.FlagValues())
    try:
        rest = values(["dwid", *map(_with_shipped_recipe, arguments)])[1:]
    except flags.Error as error:
        raise DwidError(str(error)) from None
    return _gather(kind, values), rest


def _with_shipped_recipe(argument: str) -> str:
    """Away from a checkout, `configs/NAME.flags` is the installed package's copy."""
    match = re.fullmatch(r"(--flagfile=)?(configs/\w+\.flags)", argument)
    if match and not Path(match[2]).exists() and (_PACKAGE / match[2]).exists():
        return f"{match[1] or ''}{_PACKAGE / match[2]}"
    return argument


def describe(kind: type) -> str:
    """The flags of a settings class, for `--help`."""
    lines = []
    for field, hint in _leaves(kind):
        default, choices = field.default, field.metadata["choices"]
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        if default is MISSING:
            shown = "(required)"
        elif default is None or hint is bool:
            shown = ""
        options = f" One of: {', '.join(choices)}." if choices else ""
        text = flags.text_wrap(field.metadata["help"] + options, 96, indent=" " * 6)
        lines += [f"  --{field.name}{'' if hint is bool else '='}{shown}", text]
    return "\n".join([*lines, "  --flagfile=", "      Read flags from a file, one to a line."])


def _leaves(kind: type) -> list[tuple[Field[Any], Any]]:
    """Each field that is not itself a group of settings, with its type less `None`."""
    leaves = []
    for field in fields(kind):
        hint = get_type_hints(kind)[field.name]
        if isinstance(hint, UnionType):
            hint = next(each for each in get_args(hint) if each is not NoneType)
        is_group = isinstance(hint, type) and is_dataclass(hint)
        leaves += _leaves(hint) if is_group else [(field, hint)]
    return leaves


def _define(kind: type, values: flags.FlagValues) -> flags.FlagValues:
    for field, hint in _leaves(kind):
        listed = flags.DEFINE_list if get_origin(hint) is tuple else flags.DEFINE_string
        define: Any = _DEFINERS.get(hint, listed)
        define(field.name, None, field.metadata["help"], flag_values=values, module_name="dwid")
    return values


def _gather(kind: type[T], values: flags.FlagValues) -> T:
    hints = {field.name: hint for field, hint in _leaves(kind)}
    given: dict[str, Any] = {}
    for field in fields(kind):  # type: ignore[arg-type]
        if field.name not in hints or is_dataclass(field.default):
            given[field.name] = _gather(get_type_hints(kind)[field.name], values)
        elif (value := values[field.name].value) not in (None, ""):
            given[field.name] = _converted(field.name, value, hints[field.name])
        elif field.default is MISSING:
            raise DwidError(f"--{field.name} is required")
    return kind(**given)


def _converted(name: str, value: Any, hint: Any) -> Any:
    if hint is Path:
        return Path(value).expanduser()
    if hint == tuple[Path, ...]:  # repeated, or listed with commas that are no part of a name
        names = (each for v in value for each in ([v] if Path(v).exists() else v.split(",")))
        return tuple(Path(name).expanduser() for name in names)
    try:
        return tuple(map(get_args(hint)[0], value)) if get_origin(hint) is tuple else value
    except ValueError as error:
        raise DwidError(f"--{name}: {error}") from None
