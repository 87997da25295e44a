import { assertIsCallback, type Callback, CallbackNode, CallbackScope } from './callback.ts';

export type NamedCallbacks<Batch> = (readonly [name: string, callback: Callback<Batch>])[];

/** A stage's callbacks on this rank, in the order they run. One from an earlier stage replaces any of the same name. */
export function selectCallbacks<Batch>(
  own: Readonly<Record<string, Callback<Batch>>>,
  previous: NamedCallbacks<Batch>,
  rank: number,
): NamedCallbacks<Batch> {
  for (const [name, callback] of Object.entries(own)) assertIsCallback(callback, name);
  const otherNode = rank === 0 ? CallbackNode.Worker : CallbackNode.Master;
  const here = Object.entries(own).filter(([, { node }]) => rank < 0 || node !== otherNode);
  const carried = previous.filter(([, { scope }]) => scope === CallbackScope.Experiment);
  return inOrder([...new Map([...inOrder(here), ...carried])]);
}

const inOrder = <Batch>(callbacks: NamedCallbacks<Batch>) => callbacks.toSorted(([, a], [, b]) => a.order - b.order);
