// Where things are in MLflow's file store: <store>/<experiment id>/<run id>/{meta.yaml,metrics/,params/,tags/}.

const RUN_FILE = /^(.*?\/[0-9a-f]{32})\/(metrics|params|tags)\/(.+)$/;
const RUN_FOLDER_IN_STORE = /\/\d+\/[0-9a-f]{32}$/;

/** A store can have any name, so outside `mlruns` a folder is known by the ids around it. */
const BOOKKEEPING = [
  /\/mlruns\/(?:\.trash|models)$/,
  /\/(?:mlruns\/\d+|\d{15,})\/(?:models|datasets|traces|tags)$/,
  /\/\d+\/[0-9a-f]{32}\/(?:artifacts|inputs|outputs)$/,
  /\/\.trash\/\d+$/,
  /\/models\/m-[0-9a-f]{32}$/,
];

export const RUN_NAME_TAG = 'mlflow.runName';

interface RunFile {
  folder: string;
  kind: 'metrics' | 'params' | 'tags';
  /** The name of the metric, param or tag, in which a `/` is a sub-folder. */
  key: string;
}

export function runFileAt(path: string): RunFile | undefined {
  const [, folder, kind, key] = RUN_FILE.exec(path) ?? [];
  return folder === undefined ? undefined : { folder, kind: kind as RunFile['kind'], key: key! };
}

/** Other tools name folders by a hash too, but not inside a numbered one. */
export const isRunInStore = (folder: string): boolean => RUN_FOLDER_IN_STORE.test(folder);

export function passOverMlflow(path: string, isFolder: boolean): string | undefined {
  const isPassedOver = isFolder ? BOOKKEEPING.some((pattern) => pattern.test(path)) : isUnreadTag(runFileAt(path));
  return isPassedOver ? "MLflow's artifacts or bookkeeping" : undefined;
}

function isUnreadTag(file: RunFile | undefined): boolean {
  return file?.kind === 'tags' && file.key !== RUN_NAME_TAG && isRunInStore(file.folder);
}
