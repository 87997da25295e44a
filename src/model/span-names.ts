/** The standard span names, which are nv-one-logger's. Any other name is a legal custom span. */
export const SPAN = {
  application: 'application',
  distributedInit: 'distributed_code_initialization',
  dataLoaderInit: 'data_loader_initialization',
  modelInit: 'model_initialization',
  optimizerInit: 'optimizer_initialization',
  checkpointLoad: 'checkpoint_load',
  trainingLoop: 'training_loop',
  trainingStep: 'training_single_iteration',
  dataLoading: 'data_loading',
  forward: 'model_forward',
  zeroGrad: 'zero_grad',
  backward: 'model_backward',
  optimizerUpdate: 'optimizer_update',
  checkpointSaveSync: 'checkpoint_save_sync',
  checkpointSaveAsync: 'checkpoint_save_async',
  checkpointSaveFinalization: 'checkpoint_save_finalization',
  validationLoop: 'validation_loop',
  validationStep: 'validation_single_iteration',
  testingLoop: 'testing_loop',
  // nv-one-logger 2.3.1 writes this one in upper case.
  testingStep: 'TESTING_SINGLE_ITERATION',
} as const;

export type StandardSpan = (typeof SPAN)[keyof typeof SPAN];

/** The child under which a span's time on the GPU is listed. The span itself is the host's time. */
export const DEVICE_SPAN = '(on the GPU)';
