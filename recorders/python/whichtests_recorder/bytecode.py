"""What the bytecode of a function shows about its access to state."""

from __future__ import annotations

import opcode
from types import CodeType

from .calls import COMPREHENSIONS

NAMED_STORES = {opcode.opmap[name] for name in ("STORE_ATTR", "DELETE_ATTR", "STORE_GLOBAL", "DELETE_GLOBAL")}


def has_operation(code: CodeType, name: str) -> bool:
    return opcode.opmap[name] in code.co_code[::2]


def list_names(code: CodeType, includes_functions: bool = False) -> frozenset[str]:
    """Returns the globals and attributes that `code` names, also in nested functions if `includes_functions`."""
    return frozenset(code.co_names).union(
        *(
            list_names(value, includes_functions)
            for value in code.co_consts
            if type(value) is CodeType and (includes_functions or value.co_name in COMPREHENSIONS)
        )
    )


def list_assigned_names(code: CodeType) -> set[str]:
    """Returns the globals and attributes that `code` assigns or deletes."""
    instructions = code.co_code
    operations, names = instructions[::2], set()
    for store in NAMED_STORES.intersection(operations):
        index = -1
        while (index := operations.find(store, index + 1)) >= 0:
            high_byte = instructions[2 * index - 1] if operations[index - 1] == opcode.EXTENDED_ARG else 0
            names.add(code.co_names[high_byte << 8 | instructions[2 * index + 1]])
    return names
