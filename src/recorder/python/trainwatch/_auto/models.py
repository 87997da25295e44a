"""Which modules are models, and which of those are being trained."""

from __future__ import annotations

import weakref
from typing import Any


class Traits:
    __slots__ = ("is_model", "is_trained", "reference")

    def __init__(self, reference: object, is_model: bool) -> None:
        self.reference = reference
        self.is_model = is_model
        self.is_trained: bool | None = None


class Models:
    """Keyed by identity, since a module may define its own equality. It keeps nothing of the job's alive."""

    def __init__(self) -> None:
        self.expected_optimizers = 0
        # The ids of the models that have run a forward pass in a training step.
        self.trained: set[int] = set()
        self.traits: dict[int, Traits] = {}
        self._optimizers: list[weakref.ref[Any]] = []

    def is_model(self, module: Any) -> bool:
        """A loss, a transform or a metric has no parameters."""
        return (self.traits.get(id(module)) or self._register(module)).is_model

    def ignore_wrapper(self, wrapper: Any) -> None:
        (self.traits.get(id(wrapper)) or self._register(wrapper)).is_model = False
        self.trained.discard(id(wrapper))

    def is_trained(self, model: Any) -> bool:
        traits = self.traits[id(model)]
        if traits.is_trained is None:
            optimizers = filter(None, (reference() for reference in self._optimizers))
            owned = {
                id(each) for optimizer in optimizers for group in optimizer.param_groups for each in group["params"]
            }
            traits.is_trained = any(id(parameter) in owned for parameter in _parameters(model))
        return traits.is_trained

    def note_trained(self, model: Any) -> None:
        self.traits[id(model)].is_trained = True
        self.trained.add(id(model))

    def add_optimizer(self, optimizer: Any) -> None:
        self._optimizers = [*(each for each in self._optimizers if each() is not None), weakref.ref(optimizer)]
        self.expected_optimizers = len(self._optimizers)
        for traits in list(self.traits.values()):
            traits.is_trained = traits.is_trained or None

    def _register(self, module: Any) -> Traits:
        key = id(module)
        reference = weakref.ref(module, lambda _: self._forget(key))
        traits = self.traits[key] = Traits(reference, bool(_parameters(module)))
        return traits

    def _forget(self, key: int) -> None:
        self.traits.pop(key, None)
        self.trained.discard(key)


def _parameters(module: Any) -> list[Any]:
    """Avoids `parameters()`, which a model may have overridden."""
    return [each for part in module.modules() for each in part._parameters.values() if each is not None]
