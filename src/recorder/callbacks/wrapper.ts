import {
  assertIsCallback,
  type Callback,
  type CallbackNode,
  type CallbackScope,
  type Hook,
  type RunState,
} from './callback.ts';

/** Stands in for a callback, with its order, node and scope, and passes hooks on only while it is enabled. */
export class CallbackWrapper<Batch = unknown> implements Callback<Batch> {
  readonly order: number;
  readonly node: CallbackNode | undefined;
  readonly scope: CallbackScope | undefined;

  constructor(
    readonly base: Callback<Batch>,
    public enabled = true,
  ) {
    assertIsCallback(base, 'what is wrapped');
    this.order = base.order;
    this.node = base.node;
    this.scope = base.scope;
  }

  onStageStart(state: RunState<Batch>): unknown {
    return this.forward('onStageStart', state);
  }

  onEpochStart(state: RunState<Batch>): unknown {
    return this.forward('onEpochStart', state);
  }

  onLoaderStart(state: RunState<Batch>): unknown {
    return this.forward('onLoaderStart', state);
  }

  onBatchStart(state: RunState<Batch>): unknown {
    return this.forward('onBatchStart', state);
  }

  onBatchEnd(state: RunState<Batch>): unknown {
    return this.forward('onBatchEnd', state);
  }

  onLoaderEnd(state: RunState<Batch>): unknown {
    return this.forward('onLoaderEnd', state);
  }

  onEpochEnd(state: RunState<Batch>): unknown {
    return this.forward('onEpochEnd', state);
  }

  onStageEnd(state: RunState<Batch>): unknown {
    return this.forward('onStageEnd', state);
  }

  onException(state: RunState<Batch>): unknown {
    return this.forward('onException', state);
  }

  private forward(hook: Hook, state: RunState<Batch>): unknown {
    return this.enabled ? this.base[hook]?.(state) : undefined;
  }
}
