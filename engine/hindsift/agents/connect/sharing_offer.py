"""The one question that connecting asks about other agents' history."""

from dataclasses import dataclass

from hindsift.agents.connect.configs.base import agents_in_use
from hindsift.agents.options import ALL, SHARED_PROJECTS, SHARED_SOURCES
from hindsift.i18n import tr
from hindsift.sessions.sources import CATALOG
from hindsift.settings.store import Settings


@dataclass(frozen=True)
class SharingOffer:
    agent: str
    others: list[str]
    settings: Settings

    @property
    def question(self) -> str:
        agent = CATALOG[self.agent].label
        *some, last = (CATALOG[name].label for name in self.others)
        others = tr("{some} and {last}", some=", ".join(some), last=last) if some else last
        if self.settings.get(SHARED_PROJECTS[self.agent]):
            return tr(
                "Let {agent} also read your sessions with {others}, in its project and in those that you have shared?",
                agent=agent,
                others=others,
            )
        return tr(
            "Let {agent} also read your sessions with {others}, in the project that it is working in?",
            agent=agent,
            others=others,
        )

    def accept(self) -> None:
        shared = SHARED_SOURCES[self.agent]
        self.settings.set(shared, list(dict.fromkeys([*self.settings.get(shared), *self.others])))


def sharing_offer(agent: str, settings: Settings) -> SharingOffer | None:
    """None unless another agent is in use here whose sessions this one cannot read."""
    shared = settings.get(SHARED_SOURCES[agent])
    others = [name for name in agents_in_use() if name not in (agent, *shared)]
    return SharingOffer(agent, others, settings) if others and ALL not in shared else None
