import type { Job } from '../../analysis/jobs/job.ts';
import { settingsOf } from '../../analysis/jobs/settings.ts';
import { listAround } from '../../model/list.ts';
import type { JobView } from '../../model/snapshot.ts';
import type { ViewRequest } from '../../model/view-request.ts';
import { settingText } from '../../wording/comparison.ts';

export function settingRows(job: Job, { cursors, rows }: ViewRequest): JobView['settings'] {
  const settings = settingsOf(job.allFiles);
  return listAround([...settings.keys()].sort(), cursors.settings, rows, String, (name) => ({
    value: settingText(settings.get(name)!),
  }));
}
