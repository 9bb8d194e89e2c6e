"""Prints, as JSON, the commands or the public names of the gin-arena that this Python has installed.

The release's Python runs this file too, so it uses only what both have.
"""

import enum
import inspect
import json
import runpy
import sys
from importlib import import_module

MODULES = [
    "arena.api",
    "arena.env",
    "arena.sdk",
    "arena.sdk.stdio",
    "arena.rules",
    "arena.protocol.v1.referee_pb2",
    "arena.protocol.v1.referee_pb2_grpc",
]


def commands():
    """Run `arena --help`, and describe the parser that was about to print it."""
    from typer.core import TyperGroup

    def print_parser(group, context, formatter):
        print(json.dumps(_command(group, context)))

    TyperGroup.format_help = print_parser
    sys.argv = ["arena", "--help"]
    runpy.run_module("arena", run_name="__main__")


def _command(command, context):
    options = [one for one in command.get_params(context) if one.param_type_name == "option"]
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    names = command.list_commands(context) if hasattr(command, "list_commands") else []
    return {
        "flags": {flag: _parameter(one) for one in options for flag in [*one.opts, *one.secondary_opts]},
        "arguments": {place: _parameter(one) for place, one in enumerate(arguments)},
        "required": sum(one.required for one in command.params),
        "commands": {name: _command(command.get_command(context, name), context) for name in names},
    }


def _parameter(parameter):
    """Only what it accepts, so that accepting more is an addition."""
    found = {"takes a value": not getattr(parameter, "is_flag", False)}
    if parameter.multiple or parameter.nargs == -1:
        found["takes several"] = True
    if not parameter.required:
        found["optional"] = True
    choices = parameter.type_descriptor.choices or ()
    return found | {"choices": {str(getattr(choice, "value", choice)): True for choice in choices}}


def names():
    found = {}
    for module in map(import_module, MODULES):
        own = [name for name, value in vars(module).items() if _is_defined_in(module, name, value)]
        for name in getattr(module, "__all__", own):
            found |= _describe(f"{module.__name__}.{name}", getattr(module, name))
    print(json.dumps(found))


def _is_defined_in(module, name, value):
    is_constant = name.isupper() and isinstance(value, int) and module.__name__.endswith("pb2")
    is_generated = hasattr(value, "DESCRIPTOR") and not inspect.ismodule(value)
    is_own = getattr(value, "__module__", None) == module.__name__
    return not name.startswith("_") and (is_constant or is_generated or is_own)


def _describe(path, value):
    if isinstance(value, enum.Enum):
        return {path: {"value": repr(value.value)}}
    if isinstance(value, int) and path.rpartition(".")[2].isupper():
        return {path: {"value": value}}
    if isinstance(value, dict):
        return {path: {"keys": dict.fromkeys(map(str, value), True)}}
    if inspect.isfunction(value) or inspect.ismethod(value) or hasattr(value, "func_code"):  # The last is compiled.
        result = inspect.signature(value).return_annotation
        is_ours = inspect.isclass(result) and result.__module__.startswith("arena.")
        held = _members(result) if is_ours else []
        return {path: {"parameters": _parameters(value)}} | {f"{path}().{name}": {} for name in held}
    if hasattr(value, "DESCRIPTOR"):
        fields = getattr(value.DESCRIPTOR, "fields", None) or getattr(value.DESCRIPTOR, "values", ())
        return {path: {"numbers": {field.name: field.number for field in fields}}}
    if not inspect.isclass(value):
        return {path: {}}
    found = {path: {}}
    if not issubclass(value, enum.Enum | BaseException):
        found[path] = {"parameters": _parameters(value)}
    for name in _members(value):
        member = getattr(value, name, None)
        found |= {f"{path}.{name}": {}} if inspect.isclass(member) else _describe(f"{path}.{name}", member)
    return found


def _members(kind):
    fields = [name for base in kind.__mro__ for name in inspect.get_annotations(base)]
    return sorted(name for name in {*dir(kind), *fields} if not name.startswith("_"))


def _parameters(function):
    return [
        {"name": one.name, "kind": one.kind.name, "optional": one.default is not one.empty}
        for one in inspect.signature(function).parameters.values()
    ]


if __name__ == "__main__":
    {"commands": commands, "names": names}[sys.argv[1]]()
