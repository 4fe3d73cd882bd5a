"""What every pane is handed: the engine's doors, the theme, and ownership of background work."""

import asyncio
from collections.abc import Coroutine
from contextlib import AsyncExitStack
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal

from hindsift.errors import Cancelled, HindsiftError
from hindsift.settings.store import Setting
from hindsift.settings.window import THEME
from hindsift.system.threads import off_loop
from hindsift_desktop.theme.theme import Theme

if TYPE_CHECKING:
    from hindsift.research.service import Research
    from hindsift.sessions.library import Library

T = TypeVar("T")


class Services(QObject):
    notice = Signal(str)
    setting_changed = Signal(str)
    library_changed = Signal()

    def __init__(self, library: "Library") -> None:
        super().__init__()
        self.library = library
        self.settings = library.settings
        self.theme = Theme(self.settings, self)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._research: Research | None = None
        self._starting_research = asyncio.Lock()
        self._opened = AsyncExitStack()
        self.setting_changed.connect(self._follow_theme)

    def change(self, setting: Setting[T], value: T) -> None:
        self.settings.set(setting, value)
        self.setting_changed.emit(setting.key)

    async def research(self) -> "Research":
        """Made on first use, so that starting pays for no web, parser or model import."""
        async with self._starting_research:
            if self._research is None:
                module = await off_loop(import_module, "hindsift.research.service")
                self._research = await self._opened.enter_async_context(module.Research(self.settings, self.library))
        assert self._research is not None
        return self._research

    def spawn(self, work: Coroutine[Any, Any, T], owner: QObject | None = None) -> asyncio.Task[T]:
        """Run until done, or until `owner` or the application goes. Failures are shown, never lost."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        if owner is not None:
            link = owner.destroyed.connect(lambda: task.cancel())
            task.add_done_callback(lambda _: QObject.disconnect(link) if link else None)
        return task

    async def close(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)
        await self._opened.aclose()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error is None or isinstance(error, Cancelled):
            return
        if isinstance(error, HindsiftError):
            self.notice.emit(error.message)
        else:
            task.get_loop().call_exception_handler({"message": "A task failed", "exception": error})

    def _follow_theme(self, key: str) -> None:
        if key == THEME.key:
            self.theme.apply()


class Latest:
    """A line of work in which a newer request cancels the older."""

    def __init__(self, services: Services, owner: QObject) -> None:
        self._services, self._owner = services, owner
        self._task: asyncio.Task[Any] | None = None

    @property
    def running(self) -> bool:
        return self._task is not None and not self._task.done()

    def start(self, work: Coroutine[Any, Any, Any]) -> None:
        self.cancel()
        self._task = self._services.spawn(work, self._owner)

    def cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._task = None
