"""What the server keeps of each browser tab, so that its work outlives a reload or a lost connection.

A secret in a cookie says whose a tab is. The address only says which of that browser's tabs is meant,
so it shows nothing to anyone else. Nothing here is written to disk.
"""

import secrets
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from regression_core.dashboard.cache import Cache
from regression_core.locales import Message
from regression_core.workspace.desk import Desk

HOURS_KEPT = 24
MOST_ABSENT_BYTES = 4 * 1024**3  # of uploads, over all the tabs that are not connected
MOST_ABSENT_TABS = 1000


@dataclass(eq=False)
class Tab:
    owner: str  # the browser's secret
    desk: Desk
    name: str = field(default_factory=lambda: secrets.token_hex(4))  # as the address has it
    cache: Cache = field(default_factory=Cache)
    session: str | None = None  # Streamlit's, for as long as it is open
    link: dict[str, str] = field(default_factory=dict)  # what its address last held
    seen: float = field(default_factory=time.monotonic)  # when it was last connected
    turn: threading.Lock = field(default_factory=threading.Lock)  # held by the run that is under way


class Tabs:
    """`is_connected` is asked about a session."""

    def __init__(self, is_connected: Callable[[str], bool]) -> None:
        self._is_connected = is_connected
        self._tabs: list[Tab] = []
        self._lock = threading.Lock()

    def resume(self, owner: str, link: Mapping[str, str], session: str) -> Tab | None:
        """The tab that had this address. If it is still open, as a duplicated tab's is, this is a copy."""
        with self._lock:
            found = [
                tab for tab in self._owned_by(owner) if tab.name == link.get("work") or tab.link == dict(link)
            ]
            if not found:
                return None
            tab = min(found, key=self._is_open)
            if self._is_open(tab):
                self._tabs.append(tab := Tab(owner, tab.desk.copy()))
            tab.session = session
            return tab

    def start(self, owner: str, session: str) -> Tab:
        """A new tab has the work of the same browser's other tabs, as it was last left."""
        with self._lock:
            desk = Desk()
            for other in reversed(self._owned_by(owner)):
                desk.take_work_of(other.desk)
            self._tabs.append(tab := Tab(owner, desk, session=session))
            return tab

    def share_talk(self, tab: Tab) -> None:
        """A pin that was made in another tab brings its file along."""
        with self._lock:
            for other in self._owned_by(tab.owner):
                if other.desk.talk is not tab.desk.talk:  # They were opened at the same moment.
                    other.desk.talk.take(tab.desk.talk.pins)
                    tab.desk.talk = other.desk.talk
                tab.desk.take_pinned_files_of(other.desk)

    def forget_file(self, owner: str, key: str) -> None:
        """A removed file must not come back from another tab."""
        with self._lock:
            for tab in self._owned_by(owner):
                if origin := tab.desk.files.get(key):
                    tab.desk.remove(origin)
                    tab.desk.news.append(Message("workspace.removed_elsewhere", name=origin.name))

    def clear_up(self, now: float, grace: float) -> bool:
        """Drops the results of tabs that have been gone for `grace` seconds, and much later the tabs."""
        with self._lock:
            present = [tab for tab in self._tabs if self._is_open(tab)]
            for tab in present:
                tab.seen = now
            absent = sorted(set(self._tabs) - set(present), key=lambda tab: -tab.seen)
            kept: list[Tab] = []
            sizes: dict[int, int] = {}  # Tabs share their files, which count once.
            for tab in absent[:MOST_ABSENT_TABS]:
                more = {id(content): len(content) for content in tab.desk.contents}
                if now - tab.seen < HOURS_KEPT * 3600 and sum((sizes | more).values()) <= MOST_ABSENT_BYTES:
                    kept.append(tab)
                    sizes |= more
            self._tabs = present + kept
            emptied = [tab.cache for tab in kept if now - tab.seen > grace and not tab.cache.is_empty]
            for results in emptied:
                results.drop()
            return bool(emptied) or len(kept) < len(absent)

    def _owned_by(self, owner: str) -> list[Tab]:
        """The most recently used comes first."""
        owned = (tab for tab in self._tabs if secrets.compare_digest(tab.owner, owner))
        return sorted(owned, key=lambda tab: -tab.cache.last_used)

    def _is_open(self, tab: Tab) -> bool:
        return tab.session is not None and self._is_connected(tab.session)
