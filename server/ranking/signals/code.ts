import type { Signal } from './signal';

export const layer: Signal = ({ layers }) => ({ values: layers });

const logLines = ({ line, endLine }: { line: number; endLine: number }) => Math.log(Math.max(1, endLine - line + 1));

/** More lines have more room for a fault. */
export const blockSize: Signal = ({ locations }) => ({ values: locations.map(logLines) });

export const functionSize: Signal = ({ locations }) => ({ values: locations.map((it) => logLines(it.function)) });
