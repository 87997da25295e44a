// The bare command: watches the only job, or lists what there is to pick from.
import type { EngineSetup } from '../../engine/engine.ts';
import type { Overview } from '../../model/running-job.ts';
import { shortCommand } from '../../wording/command.ts';
import { followInEngineProcess } from '../engine-process/link.ts';
import { watchOverview } from '../engine-process/overview-link.ts';
import { exitOnError } from '../exit.ts';
import type { ScreenFlags } from '../flags/screen.ts';
import { LiveScreen, titlesOf } from './live.ts';

type Choice = { pid?: number; logdir?: string; slurmJobId?: string };

/** `base` names no logs yet. */
export async function showFoundJobs(base: EngineSetup, flags: ScreenFlags): Promise<void> {
  let latest: Overview | undefined;
  let onOverview = (_: Overview): void => {};
  const look = (readsLogs: boolean): { stop(): void } =>
    watchOverview({ readsLogs, isLive: true }, (overview) => {
      latest = overview;
      onOverview(overview);
    });
  // Processes are looked at while Ink loads.
  let finder = look(true);
  const screen = new LiveScreen(flags);
  const { Picker } = await import('../../ui/picker.ts');

  function list(opensOnlyJob: boolean): void {
    const picker = new Picker({ ...screen.controls, pick: watch });
    onOverview = (overview) => {
      const [only, another] = overview.jobs;
      if (opensOnlyJob && only && !another && !picker.hasKeys) watch({ pid: only.pid });
      else picker.onOverview(overview);
    };
    screen.show(picker);
    if (latest) onOverview(latest);
  }

  function watch({ pid, logdir, slurmJobId }: Choice): void {
    const logs = { ...base.logs, pid, logdirs: logdir === undefined ? [] : [logdir] };
    const setup = { ...base, logs, slurmJobId };
    const engine = followInEngineProcess(setup);
    const known = new Set(latest?.jobs.map((job) => job.pid));
    onOverview = ({ jobs }) => {
      const started = jobs.filter((job) => !known.has(job.pid));
      for (const job of started) known.add(job.pid);
      if (started.length > 0) screen.tell(`ctrl+p lists the jobs. Just started: ${shortCommand(started[0]!.command)}`);
    };
    finder.stop();
    finder = look(false);
    const listAgain = (): void => {
      engine.stop();
      finder.stop();
      finder = look(true);
      list(false);
    };
    screen.showDashboard(engine, titlesOf(setup), listAgain).catch(exitOnError);
  }

  list(true);
}
