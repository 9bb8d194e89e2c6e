"""Declares an API route once: its function's annotations give both the checks on a request and the OpenAPI document."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, Response, request

from arena import __version__
from arena.ladder.refusals import RefusedError
from arena.web import visit

_Handler = TypeVar("_Handler", bound=Callable[..., Any])
_REFERENCE = "#/components/schemas/{name}"
_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@dataclass(frozen=True)
class ApiError:
    message: str


@dataclass(frozen=True)
class _Route:
    method: str
    path: str
    status: int
    handler: Callable[..., Any]

    @property
    def parameters(self) -> dict[str, inspect.Parameter]:
        return dict(inspect.signature(self.handler).parameters)

    @property
    def returns(self) -> Any:
        return inspect.signature(self.handler).return_annotation


class Api:
    """A handler's parameters are filled by name: `member` from the token, `body` from JSON, `archive` with the raw
    body, and the rest from the path or the query. It returns text, or what becomes JSON."""

    def __init__(self) -> None:
        self.blueprint = Blueprint("api", __name__, url_prefix=visit.API)
        self._routes: list[_Route] = []

    def route(self, method: str, path: str, status: int = 200) -> Callable[[_Handler], _Handler]:
        def add(handler: _Handler) -> _Handler:
            route = _Route(method, path, status, handler)
            self._routes.append(route)
            parameters = route.parameters

            @wraps(handler)
            def view(**from_path: int) -> Response:
                values = {name: _value(parameters[name]) for name in parameters if name not in from_path}
                result = handler(**values, **from_path)
                if isinstance(result, str):
                    return Response(result, status, mimetype="text/plain")
                if result is None:
                    return Response(status=status)
                return visit.as_json(result, status)

            self.blueprint.add_url_rule(re.sub(r"\{(\w+)\}", r"<int:\1>", path), view_func=view, methods=[method])
            return handler

        return add

    def document(self) -> dict[str, Any]:
        schemas: dict[str, Any] = {}

        def schema(kind: Any) -> dict[str, Any]:
            (found,), components = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
            schemas.update(components)
            return found

        paths: dict[str, dict[str, Any]] = {}
        for route in self._routes:
            operations = paths.setdefault(visit.API + route.path, {})
            operations[route.method.lower()] = _operation(route, schema)
        return {
            "openapi": "3.1.0",
            "info": {"title": "gin-arena ladder", "version": __version__},
            "paths": paths,
            "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        }


def _value(parameter: inspect.Parameter) -> object:
    try:
        match parameter.name:
            case "member":
                return visit.member()
            case "archive":
                return request.stream
            case "body":
                return msgspec.json.decode(request.get_data(), type=parameter.annotation)
            case name if name in request.args:
                return msgspec.convert(request.args[name], parameter.annotation, strict=False)
        return parameter.default
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RefusedError(f"This request's {parameter.name} is wrong: {error}. See {visit.API}/openapi.json") from None


def _operation(route: _Route, schema: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    def json_of(kind: Any) -> dict[str, Any]:
        return {"application/json": {"schema": schema(kind)}}

    done: dict[str, Any] = {"description": "Done."}
    if route.returns is not None:
        done["content"] = {"text/plain": {"schema": schema(str)}} if route.returns is str else json_of(route.returns)
    refused = {"description": "Refused. The message says why.", "content": json_of(ApiError)}
    operation: dict[str, Any] = {
        "operationId": route.handler.__name__,
        "summary": inspect.getdoc(route.handler),
        "parameters": [],
        "responses": {str(route.status): done, "default": refused},
    }
    for name, parameter in route.parameters.items():
        if name == "member":
            operation["security"] = [{"token": []}]
        elif name in ("body", "archive"):
            content = _BINARY if name == "archive" else json_of(parameter.annotation)
            operation["requestBody"] = {"required": True, "content": content}
        else:
            place = {"in": "path", "required": True} if f"{{{name}}}" in route.path else {"in": "query"}
            operation["parameters"].append({"name": name, **place, "schema": schema(parameter.annotation)})
    return operation
