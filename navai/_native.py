"""The compiled core, or an error that says why it is missing."""

try:
    import navai._core as core
except ModuleNotFoundError as error:
    raise ImportError(
        "navai's compiled core is missing. Python has probably found the source folder instead of the installed "
        "package: run from another folder, or build the checkout with `scripts/setup` or `pip install -e .`"
    ) from error

__all__ = ["core"]
