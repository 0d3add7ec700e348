import type { Progress } from '../protocol/operations';
import { printable } from './terminal';

type Stream = Pick<NodeJS.WriteStream, 'write' | 'isTTY' | 'columns'>;

const barWidth = 20;
const redrawMilliseconds = 80;
const logMilliseconds = 10_000;

/** One line that redraws itself on a terminal. In a log, each stage gets a line, and a long one more. */
export class ProgressLine {
  private stage?: string;
  private shownAt = 0;
  private drawn = false;

  constructor(private readonly stream: Stream) {}

  show({ stage, detail, fraction }: Progress): void {
    const redraws = this.stream.isTTY && process.env.TERM !== 'dumb';
    const now = performance.now();
    if (stage === this.stage && now - this.shownAt < (redraws ? redrawMilliseconds : logMilliseconds)) return;
    this.stage = stage;
    this.shownAt = now;
    const text = printable(detail ? `${stage}: ${detail}` : stage).replace(/\s+/g, ' ');
    const share = fraction === undefined ? undefined : Math.min(1, Math.max(0, fraction || 0));
    if (!redraws) {
      this.stream.write(`${text}${share ? ` (${Math.floor(share * 100)}%)` : ''}\n`);
      return;
    }
    const bar = share === undefined ? '' : `[${'#'.repeat(Math.round(share * barWidth)).padEnd(barWidth, '-')}] `;
    // A line that wraps could not be erased.
    this.stream.write(`\r\x1b[K${(bar + text).slice(0, (this.stream.columns || 80) - 1)}`);
    this.drawn = true;
  }

  clear(): void {
    if (this.drawn) this.stream.write('\r\x1b[K');
    this.drawn = false;
  }
}
