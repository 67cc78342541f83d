"""A mypy plugin that reports the use of a private attribute or method of another package's object.

An object belongs to the package of its class and to those of its base classes, so a subclass may use what it
inherits. mypy calls no hook for a value of type `Any`, nor for a method that is passed on and not called.
"""

from collections.abc import Callable
from functools import partial

from mypy import types
from mypy.checker import TypeChecker
from mypy.errorcodes import ErrorCode
from mypy.nodes import TypeInfo
from mypy.plugin import AttributeContext, MethodSigContext, Plugin

from check_imports import TOP_PACKAGES, is_private, package_of

PRIVATE_MEMBER = ErrorCode("private-member", "Use of another package's private member", "General")


def classes_of(kind: types.Type) -> list[TypeInfo]:
    """The classes that a value of this type may be, or be an instance of."""
    match proper := types.get_proper_type(kind):
        case types.Instance():
            return [proper.type]
        case types.UnionType():
            return [each for item in proper.items for each in classes_of(item)]
        case types.TypeVarType():
            return classes_of(proper.upper_bound)
        case types.TypeType():
            return classes_of(proper.item)
        case types.TupleType():
            return classes_of(proper.partial_fallback)
        case types.FunctionLike() if proper.is_type_obj():
            return [proper.type_object()]
    return []


def check_use(member: str, use: AttributeContext | MethodSigContext) -> None:
    assert isinstance(use.api, TypeChecker)
    here = package_of(use.api.tree.fullname)
    for kind in classes_of(use.type):
        if not any(package_of(base.module_name) == here for base in kind.mro):
            problem = f'"{member}" of "{kind.name}" is private to {package_of(kind.module_name)}'
            cure = "use a public name, or share it through that package's _internal module"
            use.api.fail(f"{problem}; {cure}", use.context, code=PRIVATE_MEMBER)


def check_attribute(member: str, use: AttributeContext) -> types.Type:
    check_use(member, use)
    return use.default_attr_type


def check_call(member: str, use: MethodSigContext) -> types.FunctionLike:
    check_use(member, use)
    return use.default_signature


def private_member(fullname: str) -> str | None:
    member = fullname.rpartition(".")[2]
    return member if is_private(member) and fullname.partition(".")[0] in TOP_PACKAGES else None


class PrivateMembers(Plugin):
    def get_attribute_hook(self, fullname: str) -> Callable[[AttributeContext], types.Type] | None:
        return partial(check_attribute, member) if (member := private_member(fullname)) else None

    get_class_attribute_hook = get_attribute_hook

    def get_method_signature_hook(
        self, fullname: str
    ) -> Callable[[MethodSigContext], types.FunctionLike] | None:
        return partial(check_call, member) if (member := private_member(fullname)) else None


def plugin(version: str) -> type[Plugin]:
    return PrivateMembers
