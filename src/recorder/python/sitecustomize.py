# Python imports this as it starts, because `trainwatch run` puts its folder on PYTHONPATH.
# Any Python that the job starts gets here, so nothing below may fail on an old one.
import os
import sys


def _start_recording():
    # type: () -> None
    try:
        from trainwatch import _auto

        _auto.install()
    except Exception as error:
        sys.stderr.write("trainwatch: cannot record this job, which goes on: " + repr(error) + "\n")


def _import_shadowed_sitecustomize():
    # type: () -> None
    """Imports the sitecustomize that this one hides, as if it had been found first."""
    here = os.path.dirname(os.path.abspath(__file__))
    places = [(at, entry) for at, entry in enumerate(sys.path) if os.path.abspath(entry) == here]
    ours = sys.modules.pop("sitecustomize")
    for at, _ in reversed(places):
        del sys.path[at]
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        # Python looks the module up again once this file has run.
        sys.modules.setdefault("sitecustomize", ours)
        for at, entry in places:
            sys.path.insert(at, entry)


try:
    _import_shadowed_sitecustomize()
finally:
    if sys.version_info >= (3, 9):  # noqa: UP036
        _start_recording()
