"""A log with its scope and its view.

The scope is the population that models fit on. The view only hides: it changes no score or rank.
"""

from dataclasses import dataclass
from functools import cached_property

from .arrays import Mask, marked
from .conditions.filtering import Filtered, Filters, apply_filters
from .log import EventLog


@dataclass(frozen=True, eq=False)
class Selection:
    whole: EventLog
    scope_filters: Filters = ()
    view_filters: Filters = ()

    @cached_property
    def scoped(self) -> Filtered:
        return apply_filters(self.whole, self.scope_filters)

    @cached_property
    def viewed(self) -> Filtered:
        return apply_filters(self.scope, self.view_filters)

    @property
    def scope(self) -> EventLog:
        return self.scoped.log

    @property
    def view(self) -> EventLog:
        """`viewed.cases` says where each of its cases is in `scope`."""
        return self.viewed.log

    @cached_property
    def in_view(self) -> Mask:
        """One value for each case in scope."""
        return marked(self.viewed.cases, self.scope.n_cases)
