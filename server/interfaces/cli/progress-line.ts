// Shows progress on standard error.
import throttle from 'lodash-es/throttle';
import type { Progress } from '../../base/protocol/operations';
import { printable } from '../../base/text/printable';

type Stream = Pick<NodeJS.WriteStream, 'write' | 'isTTY' | 'columns'>;

const barWidth = 20;
const redrawMilliseconds = 80;
const logMilliseconds = 10_000;

/** One line that redraws itself on a terminal. In a log, each stage gets a line, and a long one more. */
export class ProgressLine {
  private stage?: string;
  private drawn = false;
  private readonly redraws: boolean;
  private readonly drawSometimes;

  constructor(private readonly stream: Stream) {
    this.redraws = stream.isTTY && process.env.TERM !== 'dumb';
    const milliseconds = this.redraws ? redrawMilliseconds : logMilliseconds;
    this.drawSometimes = throttle((progress: Progress) => this.draw(progress), milliseconds, { trailing: false });
  }

  show(progress: Progress): void {
    if (progress.stage !== this.stage) this.drawSometimes.cancel();
    this.stage = progress.stage;
    this.drawSometimes(progress);
  }

  private draw({ stage, detail, fraction }: Progress): void {
    const text = printable(detail ? `${stage}: ${detail}` : stage).replace(/\s+/g, ' ');
    const share = fraction === undefined ? undefined : Math.min(1, Math.max(0, fraction || 0));
    if (!this.redraws) {
      this.stream.write(`${text}${share ? ` (${Math.floor(share * 100)}%)` : ''}\n`);
      return;
    }
    const bar = share === undefined ? '' : `[${'#'.repeat(Math.round(share * barWidth)).padEnd(barWidth, '-')}] `;
    // A line that wraps could not be erased.
    this.stream.write(`\r\x1b[K${(bar + text).slice(0, (this.stream.columns || 80) - 1)}`);
    this.drawn = true;
  }

  clear(): void {
    // Its timer would keep the process alive.
    this.drawSometimes.cancel();
    if (this.drawn) this.stream.write('\r\x1b[K');
    this.drawn = false;
  }
}
