import { faint, strong } from '../text/style.ts';

export const keyHint = (key: string, action: string): string => `${strong(key)} ${faint(action)}`;
