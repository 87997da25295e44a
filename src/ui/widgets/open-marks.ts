/** A span or a phase that is running, and one that was running when its job went silent. */
export const OPEN = '●';
export const LEFT_OPEN = '○';
