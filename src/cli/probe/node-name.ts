import { hostname } from 'node:os';

export const nodeName = (): string => process.env.SLURMD_NODENAME || hostname();
