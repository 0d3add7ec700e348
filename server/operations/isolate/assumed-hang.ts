import type { Host } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { withSession, type Session } from '../../analysis/session';

type Options = Parameters<typeof withSession>[0];

/** `confirmed` settles once all that was assumed so far has proved true. */
type Work<T> = (session: Session, confirmed: () => Promise<void>) => Promise<T>;

/**
 * Only the time limit tells a hang from a slow compile, but its loop shows long before. So the work goes on during the
 * wait. It shows no report until then, and starts again if the compile does end.
 */
export async function withHangsAssumed<T>(options: Options, host: Host, work: Work<T>): Promise<T> {
  const refuted = new AbortController();
  const open = new Set<Promise<void>>();
  let heldBack: Report | undefined;
  let waiting: string | undefined;

  const cautious: Host = {
    ...host,
    signal: AbortSignal.any([host.signal, refuted.signal]),
    progress: (progress) => host.progress(waiting ? { stage: waiting } : progress),
    partialReport(report) {
      heldBack = waiting || refuted.signal.aborted ? report : undefined;
      if (!heldBack) host.partialReport?.(report);
    },
  };
  const assumeHang = (session: Session, place: string, holds: Promise<boolean>) => {
    waiting = `The compiler is still in ${place}. It has ${session.timeoutSeconds} s to finish`;
    host.progress({ stage: waiting });
    // An error comes again when the work is repeated.
    const check = holds
      .catch(() => false)
      .then((isHang) => {
        open.delete(check);
        if (!isHang) refuted.abort();
        if (open.size > 0) return;
        waiting = undefined;
        if (heldBack) cautious.partialReport!(heldBack);
      });
    open.add(check);
  };

  try {
    return await withSession(options, cautious, (session) => {
      if (session.runner.jobs > 1) session.assumeHang = (place, holds) => assumeHang(session, place, holds);
      const confirmed = () => Promise.all(open).then(() => session.runner.throwIfCancelled());
      return work(session, confirmed).finally(() => Promise.all(open));
    });
  } catch (error) {
    if (!refuted.signal.aborted || host.signal.aborted) throw error;
    return withSession(options, host, (session) => work(session, () => Promise.resolve()));
  }
}
