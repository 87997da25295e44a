// What to tell someone whose directory holds no logs.

export const LOOKED_FOR = 'TensorBoard event files, nv-one-logger traces and Chrome traces, at any depth';

export function howToLog(logdir: string): string[] {
  return [
    `To log from PyTorch: SummaryWriter(${JSON.stringify(logdir)}, flush_secs=5), then add_scalar("train/loss", loss, step).`,
    'With the Hugging Face Trainer: report_to="tensorboard", logging_steps=10.',
  ];
}
