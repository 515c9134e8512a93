"""Settings, declared once. The declaration gives the default, the range, the unit and the description."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
import pydantic

from navai._archive import reading
from navai._arguments import FilePath, suggest
from navai._errors import ArgumentError
from navai.files import merged
from navai.world.settings import toml
from navai.world.settings.changes import note_change

_T = TypeVar("_T")


def setting(default: _T, least: float | None = None, most: float | None = None, *, unit: str = "", doc: str = "") -> _T:
    """Declare a field of a `Settings` class: `linger: float = navai.setting(3.0, 0, 30, unit="s", doc="...")`."""
    return pydantic.Field(default, ge=least, le=most, description=doc, json_schema_extra={"unit": unit})


READ_ONLY: "WeakValueDictionary[int, Settings]" = WeakValueDictionary()  # By id.


class Settings(pydantic.BaseModel):
    """A group of values that are checked whenever they are set, and may be changed while a world runs."""

    model_config = pydantic.ConfigDict(
        extra="forbid", validate_assignment=True, validate_default=True, allow_inf_nan=False, populate_by_name=True
    )

    def __init__(self, /, **values: Any) -> None:
        with _in_words(type(self)):
            super().__init__(**values)

    def __setattr__(self, name: str, value: Any) -> None:
        if id(self) in READ_ONLY:
            raise ArgumentError(
                "these agents have overrides, so their hooks get a copy of the settings that cannot be changed; "
                "use `agents.override(...)`, or change the behaviour's settings from outside a hook"
            )
        before = dict(vars(self))
        try:
            with _in_words(type(self)):
                super().__setattr__(name, value)
        except BaseException:
            vars(self).update(before)  # pydantic stores the value before it tries the rules on several settings.
            raise
        note_change(self)

    @pydantic.field_validator("*", mode="before")
    @classmethod
    def _complete(cls, value: Any, context: pydantic.ValidationInfo) -> Any:
        field = cls.model_fields[context.field_name or ""]
        if isinstance(value, bool | np.bool_) and field.annotation in (int, float, int | None, float | None):
            raise ValueError("it should be a number")
        # A group's defaults are those that it is declared with here, which need not be its class's.
        if isinstance(value, Mapping) and isinstance(default := field.get_default(call_default_factory=True), Settings):
            return type(default)(**default._overlaid(value))
        return value

    def _overlaid(self, changes: Mapping[Any, Any]) -> dict[str, Any]:
        """Its values, with some replaced. A setting that is itself a dictionary is replaced whole, as it was saved."""
        values = self.model_dump()
        for name, value in changes.items():
            own = vars(self).get(name)
            values[str(name)] = (
                own._overlaid(value) if isinstance(own, Settings) and isinstance(value, Mapping) else value
            )
        return values

    def assign(self, values: Mapping[str, Any]) -> None:
        """Change several at once, with groups as nested dictionaries. If any is refused, none changes."""
        if not isinstance(values, Mapping):
            raise ArgumentError(f"values must be a dictionary of settings by name, not {type(values).__name__}")
        self._assign(type(self)(**{str(name): value for name, value in merged(self.model_dump(), values).items()}))

    def load(self, path: FilePath) -> None:
        """Take the values in a TOML file. Those that it leaves out go back to their defaults.

        Raises:
            FileError: The file cannot be read, or a name or a value in it is wrong. Nothing has then changed.
        """
        values = toml.read(path)
        with reading(path):
            loaded = type(self)(**values)
        self._assign(loaded)

    def save(self, path: FilePath) -> None:
        """Write every value to a TOML file, atomically. One that exists keeps its comments and its order.

        Raises:
            FileError: The file cannot be written, or holds something other than these settings. It is left as it was.
        """
        toml.write(path, self, self._stored())

    def _load(self, values: Mapping[str, Any]) -> None:
        """Take stored values. Settings that have been added since get their defaults; dropped ones are ignored."""
        if values != self._stored():
            self._assign(type(self)(**self._known(values)))

    def _stored(self) -> dict[str, Any]:
        """The values as JSON has them."""
        try:
            return self.model_dump(mode="json")
        except ValueError as error:
            raise ArgumentError(f"settings must be plain values, so that they can be saved: {error}") from None

    def _groups(self) -> Iterator["Settings"]:
        """Itself, and the groups within it at any depth."""
        yield self
        for value in vars(self).values():
            if Settings in type(value).__mro__:  # pydantic's `isinstance` is several times slower.
                yield from value._groups()

    def _known(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: own._known(values[name]) if isinstance(own, Settings) and values[name] else values[name]
            for name, own in self
            if name in values
        }

    def _assign(self, other: "Settings") -> None:
        """Take another's values, keeping the groups that users may hold references to."""
        for name, value in other:
            own = getattr(self, name)
            if isinstance(own, Settings) and type(own) is type(value):
                own._assign(value)
            elif own != value:
                # They are valid together. Checked one at a time, a rule that links two might refuse the first.
                vars(self)[name] = value
                note_change(self)


@contextmanager
def _in_words(owner: type[Settings]) -> Iterator[None]:
    try:
        yield
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(map(str, problem["loc"]))
        if isinstance(inner := problem.get("ctx", {}).get("error"), ArgumentError):
            raise ArgumentError(f"in {name}, {inner}") from None
        if problem["type"] in ("extra_forbidden", "no_such_attribute"):
            raise ArgumentError(f"there is no setting {name!r}; {suggest(name, owner.model_fields)}") from None
        if problem["type"] == "missing":
            raise ArgumentError(f"{name} is missing, and has no default") from None
        reason = problem["msg"].replace("Input should", "it should").removeprefix("Value error, ")
        if not name:  # A rule of the class's own, on several settings.
            raise ArgumentError(f"these settings do not fit together; {reason}") from None
        raise ArgumentError(f"the setting {name} cannot be {problem['input']!r}; {reason}") from None
