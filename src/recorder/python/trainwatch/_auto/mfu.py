"""What MFU needs: the GPU, the precision and the model's size. Read in the first few passes, and recorded once."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from typing import Any

from .._recorder import Recorder

# Enough to tell a fixed sequence length from batches that are padded to their longest text.
PASSES = 8
MOST_FORWARDS = 200
MOST_NODES = 2000
MATRIX_PRODUCTS = ("MmBackward0", "AddmmBackward0")
PRECISIONS = {"torch.bfloat16": "bf16", "torch.float16": "fp16", "torch.float32": "fp32"}
# Models for which the MFU formula is wrong: the reason, and a pattern for the class names of their modules.
UNFIT = {
    "a mixture of experts": r"Expert|Mo[eE](?![a-z])",
    "a convolutional net": r"\btorch\.nn\.modules\.conv\.",
    "split between devices": r"\.(FullySharded)?DataParallel\b|ColumnParallel|Pipeline",
}


class MfuFacts:
    def __init__(self, recorder: Recorder) -> None:
        self.is_done = False
        self._recorder = recorder
        self._facts: dict[str, Any] = {}
        self._shapes: set[tuple[int, ...]] = set()
        self._forwards = self._passes = 0
        self._autocast: Any = None

    def note_forward(self, model: Any, args: tuple[Any, ...], named: Mapping[str, Any]) -> None:
        torch = sys.modules["torch"]
        if not torch.is_grad_enabled():
            return
        try:
            self._forwards += 1
            self.is_done = self._forwards > MOST_FORWARDS
            self._shapes.add(_token_shape(torch, named.get("input_ids", args[0] if args else None)))
            if not self._facts:
                self._facts = _model_facts(torch, model)
                self._autocast = _autocast_type(torch)
        except Exception:
            # A model that cannot be read has no MFU, and is still recorded.
            self.is_done = True

    def note_backward(self, loss: Any) -> None:
        if not self._facts:
            return
        self._passes += 1
        try:
            if self._passes == 1 and "precision" not in self._facts:
                self._facts["precision"] = _precision(loss, self._autocast)
        except Exception:
            self.is_done = True
        if self._passes == PASSES:
            self.is_done = True
            self._record()

    def _record(self) -> None:
        facts = self._facts
        if self._forwards != self._passes:
            facts["unfit"] = facts["unfit"] or "called more than once for a backward pass"
        if len(self._shapes) == 1 and all(self._shapes):
            facts["input_rows"], facts["input_length"] = self._shapes.pop()
        # On a CPU, only `--peak-tflops` can give an MFU, and only for a model of tokens.
        if facts["device_name"] or "input_length" in facts or not facts["unfit"]:
            self._recorder.settings({f"work.{name}": value for name, value in facts.items() if value})


def _token_shape(torch: Any, tokens: Any) -> tuple[int, ...]:
    is_tokens = isinstance(tokens, torch.Tensor) and tokens.dim() == 2 and not tokens.is_floating_point()
    return tuple(tokens.shape) if is_tokens and not torch.jit.is_tracing() else ()


def _model_facts(torch: Any, model: Any) -> dict[str, Any]:
    parts = list(model.modules())
    classes = " ".join({f"{type(part).__module__}.{type(part).__name__}" for part in parts})
    # Looking up an embedding costs nothing. A head that is tied to one is counted, as a weight of its own layer.
    weights = [
        each
        for part in parts
        if not isinstance(part, torch.nn.Embedding)
        for each in part._parameters.values()
        if each is not None and (each.dim() > 1 or hasattr(each, "ds_numel"))
    ]
    config = next((vars(part)["config"] for part in parts if "config" in vars(part)), None)
    gpus = {each.device for each in weights if each.is_cuda}
    facts = {
        "device_name": gpus and torch.cuda.get_device_name(next(iter(gpus))),
        "unfit": "split between devices" if len(gpus) > 1 else _why_unfit(classes, weights, config),
        "matrix_parameters": sum(each.numel() for each in weights),
        "layers": _stated(config, "num_hidden_layers", "n_layer"),
        "hidden_size": _stated(config, "hidden_size", "n_embd"),
    }
    # These layers may multiply in 8 bits, whatever the type of their result.
    return {**facts, "precision": "unknown"} if re.search(r"Float8|transformer_engine", classes) else facts


def _why_unfit(classes: str, weights: list[Any], config: Any) -> str | None:
    """Why 6 operations for each weight and token would be the wrong count."""
    for reason, pattern in UNFIT.items():
        if re.search(pattern, classes):
            return reason
    if any(hasattr(each, "ds_numel") for each in weights):
        return "split between devices"
    if not all(each.requires_grad for each in weights):
        return "partly frozen, as with LoRA"
    if getattr(config, "is_encoder_decoder", False):
        return "an encoder and a decoder"
    is_transformer = weights and re.search(r"(?i)attention|attn", classes) and "Embedding" in classes
    return None if is_transformer else "not a transformer of tokens"


def _stated(config: Any, *names: str) -> int | None:
    return next((value for name in names if isinstance(value := getattr(config, name, None), int)), None)


def _autocast_type(torch: Any) -> Any:
    if not torch.is_autocast_enabled():
        return None
    return torch.get_autocast_dtype("cuda") if hasattr(torch, "get_autocast_dtype") else torch.get_autocast_gpu_dtype()


def _precision(loss: Any, autocast: Any) -> str | None:
    """The commonest type of the matrix products behind a loss, since autocast and FSDP may cast inside the model."""
    nodes, types = [getattr(loss, "grad_fn", None)], []
    seen = set(nodes)
    for node in nodes:
        if node is None or len(nodes) > MOST_NODES:
            continue
        if node.name() in MATRIX_PRODUCTS and hasattr(node, "_input_metadata"):
            types.append(node._input_metadata[0].dtype)
        earlier = {each for each, _ in node.next_functions} - seen
        seen |= earlier
        nodes.extend(earlier)
    # A compiled model is one node, which shows no products.
    precision = PRECISIONS.get(str(max(set(types), key=types.count) if types else autocast))
    return "tf32" if precision == "fp32" and _allows_tf32() else precision


def _allows_tf32() -> bool:
    matmul = sys.modules["torch"].backends.cuda.matmul
    # Since PyTorch 2.9, reading the older switch raises once the newer one has been set.
    return bool(getattr(matmul, "fp32_precision", None) == "tf32" or matmul.allow_tf32)
