"""What `trainwatch run` switches on in each Python process of a job. A library is hooked when the job imports it."""

from __future__ import annotations

import os

from .. import _session
from .._environment import LOGDIR_VARIABLE
from .._output import copy_streams
from .imports import AfterImport
from .names import APPLICATION

# For each of the job's modules: our module, and its function that hooks it.
HOOKS = {
    "argparse": "arguments.hook_argparse",
    "tqdm.std": "bars.hook_tqdm",
    "torch": "pytorch.hook_torch",
    "torch._dynamo.callback": "compiling.hook_compiler",
    "torch._dynamo.eval_frame": "compiling.hide_from_compiler",
    "torch.distributed.checkpoint": "checkpoints.hook_distributed_checkpoint",
    "torch.distributed.checkpoint.state_dict": "checkpoints.hook_state_dict",
    "torch.distributed.pipelining.schedules": "pipelines.hook_schedules",
    "torch.distributed.fsdp": "initialization.hook_fsdp",
    "apex.amp": "pytorch.hook_apex",
    "deepspeed.runtime.engine": "deepspeed.hook_engine",
    "megatron.core.optimizer.optimizer": "pipelines.hook_megatron_optimizers",
    "megatron.core.pipeline_parallel.schedules": "pipelines.hook_megatron_schedules",
    "safetensors.torch": "checkpoints.hook_safetensors",
    "lightning.pytorch.trainer.trainer": "lightning.hook_lightning",
    "pytorch_lightning.trainer.trainer": "lightning.hook_lightning",
    "transformers.modeling_utils": "huggingface.hook_models",
    "transformers.trainer": "huggingface.hook_trainer",
}


def install() -> None:
    logdir = os.environ.get(LOGDIR_VARIABLE)
    if not logdir:
        return
    _session.start(logdir)
    _begin_application()
    os.register_at_fork(after_in_child=_begin_application)
    copy_streams(logdir, _session.activate_if_main_process)
    AfterImport(__name__, HOOKS).install()


def _begin_application() -> None:
    if _session.current is not None:
        _session.current.spans.begin(APPLICATION)
