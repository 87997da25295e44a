"""Runs a hook right after the job has imported a module, so that we never import a library ourselves."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .._warning import warn


class AfterImport:
    def __init__(self, package: str, hooks: dict[str, str]) -> None:
        self._package = package
        self._hooks = dict(hooks)

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in self._hooks:
            return None
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = HookingLoader(spec, self)  # type: ignore[assignment]
        return spec

    def run_hook(self, module: ModuleType, name: str) -> None:
        hook = self._hooks.pop(name, None)
        if hook is None:
            return
        ours, function = hook.split(".")
        try:
            getattr(importlib.import_module(f"{self._package}.{ours}"), function)(module)
        except Exception as error:
            warn(f"this version of {name} cannot be recorded in full: {error!r}")


class HookingLoader:
    """Stands in for the real loader until the module runs, and leaves no trace on it."""

    def __init__(self, spec: ModuleSpec, finder: AfterImport) -> None:
        self._spec, self._finder = spec, finder
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        self._finder.run_hook(module, self._spec.name)
