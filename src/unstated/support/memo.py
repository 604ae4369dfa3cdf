"""Work on a chat's turns, kept because every later question brings those turns again."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast
from weakref import WeakSet

_Work = TypeVar("_Work", bound=Callable[..., object])
_memos: "WeakSet[Any]" = WeakSet()


def forget() -> None:
    for memo in _memos:
        memo.cache_clear()


def for_short_texts(*, longest: int, count: int) -> Callable[[_Work], _Work]:
    """Keep the last `count` results of work on a text. No caller may change a result."""

    def decorated(work: _Work) -> _Work:
        remembering = lru_cache(maxsize=count)(work)
        _memos.add(remembering)

        @wraps(work)
        def either(text: str, *options: object) -> object:
            return (remembering if len(text) <= longest else work)(text, *options)

        return cast(_Work, either)

    return decorated
