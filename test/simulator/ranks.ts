// How each rank spends a step. All take equally long: whoever is early waits in the backward pass's all-reduce.

export const stageOf = ({ ranks, stages }, rank) => Math.floor((rank * stages) / ranks);

/** A function from a rank and a step of the timeline to seconds by span name. */
export function stepDivider(random, plan) {
  const { stages, straggler } = plan;
  // A pipeline's stages wait for each other in different places, and no two GPUs are quite alike.
  const forwardShares = Array.from({ length: stages }, () => (stages > 1 ? random.between(0.15, 0.7) : 0.3));
  const speeds = Array.from({ length: plan.ranks }, () => random.factor(0.02));
  return (rank, { sec, dataSec }) => {
    const stage = stageOf(plan, rank);
    const lostSec = (straggler?.share ?? 0) * (sec - dataSec);
    const workSec = sec - dataSec - lostSec;
    const lostIn = (part) => (straggler?.rank === rank && straggler.part === part ? lostSec : 0);
    const data = (stage === 0 ? dataSec * random.between(0.8, 1) : 0) + lostIn('data');
    const forward = workSec * forwardShares[stage] * speeds[rank] * random.factor(0.03) + lostIn('forward');
    const update = 0.05 * workSec;
    return {
      data_loading: data,
      model_forward: forward,
      model_backward: sec - data - forward - update,
      optimizer_update: update,
    };
  };
}
