declare module 'drawille-canvas-blessed-contrib' {
  export default class Context {
    /** In dots. */
    constructor(width: number, height: number);
    /** A byte of dots for each cell, row after row. */
    readonly canvas: { content: Uint8Array };
    beginPath(): void;
    moveTo(x: number, y: number): void;
    lineTo(x: number, y: number): void;
    stroke(): void;
  }
}
