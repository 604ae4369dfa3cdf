"""A dialogue laid out as one text, and the part that each speaker plays in a chat."""

from collections.abc import Iterable
from enum import Enum

from unstated.analysis import Turn


class Role(Enum):
    """Each holds the names that chat logs and pasted chats give it."""

    USER = "user|human|customer|q|you said|用户|用戶|客户|客戶|顾客|顧客|问|問"
    ASSISTANT = "assistant|ai|gpt|chatgpt|chatgpt said|model|bot|chatbot|助手|客服|机器人|機器人|答"
    SYSTEM = "system|developer|系统|系統"
    TOOL = "tool|function|ipython|observation|function_call|tool_call|tool_response|工具"


_ROLES = {name: role for role in Role for name in role.value.split("|")}
UNREAD = (Role.SYSTEM, Role.TOOL)
MACHINES = (Role.ASSISTANT, *UNREAD)


def role_of(speaker: str | None) -> Role | None:
    return _ROLES.get(speaker.casefold()) if speaker else None


def laid_out(spoken: Iterable[tuple[str | None, str]]) -> tuple[str, list[Turn]]:
    """Each speaker's words on a line of their own, and the turns as offsets into that text."""
    lines: list[str] = []
    turns: list[Turn] = []
    for speaker, words in spoken:
        start = turns[-1].end + 1 if turns else 0
        turns.append(Turn(start, start + len(words), speaker))
        lines.append(words)
    return "\n".join(lines), turns
