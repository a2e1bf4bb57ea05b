"""Recognise a stub: an answer that is still as the exercise notebook gave it."""

import ast
import dis
from contextlib import suppress
from types import CodeType, FunctionType

_IDLE_INSTRUCTIONS = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


def is_stub(value: object) -> bool:
    """Is `value` three dots, as text or in a dict too, or a function or code that is empty?"""
    if isinstance(value, dict):
        return bool(value) and all(part is ... for part in value.values())
    if isinstance(value, FunctionType | CodeType):
        return all(
            step.opname in _IDLE_INSTRUCTIONS
            and ("CONST" not in step.opname or step.argval is None or step.argval is ...)
            for step in dis.get_instructions(value)
        )
    return value is ... or (isinstance(value, str) and value.strip() == "...")


def defines_stub(statement: ast.stmt) -> bool:
    """Would `statement` define a stub? It is not run."""
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        match statement:
            case ast.FunctionDef(name=name, decorator_list=[]):
                module = compile(ast.Module([statement], []), "<stub>", "exec", dont_inherit=True)
                inner = (one for one in module.co_consts if isinstance(one, CodeType))
                return any(code.co_name == name and is_stub(code) for code in inner)
            case ast.Assign(value=value):
                return is_stub(ast.literal_eval(value))
    return False
