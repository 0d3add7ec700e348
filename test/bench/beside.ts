import { groupBy } from '../../server/ranking/types';
import { withRequest, type Case } from './corpus';
import { median } from './scoring';
import { printTable } from './table';
import { startTimedServer } from './timed-server';

/** Times this checkout's server and another in turn on each bug, so that both meet the same machine. */
export async function benchBeside(cases: Case[], checkout: string, cache: string | undefined): Promise<void> {
  const servers = [await startTimedServer(), await startTimedServer(checkout, cache)];
  try {
    const timings = [];
    for (const bug of cases) {
      const [ours, theirs] = [await withRequest(bug, servers[0].isolate), await withRequest(bug, servers[1].isolate)];
      timings.push({ group: ours.kind === 'hang' ? 'hangs' : bug.set, ours: ours.seconds, theirs: theirs.seconds });
      console.error(`${bug.set}/${bug.id}: ${ours.seconds.toFixed(1)} s, beside ${theirs.seconds.toFixed(1)} s`);
    }
    const rows = [...groupBy(timings, ({ group }) => group)].map(([group, each]) => {
      const [ours, theirs] = [each.map((it) => it.ours), each.map((it) => it.theirs)];
      const ratio = (median(ours) / median(theirs)).toFixed(2);
      return [group, each.length, median(ours), median(theirs), ratio, Math.max(...ours)];
    });
    printTable('Median seconds to the final ranking', ['set', 'bugs', 'this', 'the other', 'ratio', 'slowest'], rows);
    console.log(`\nThe server's peak memory was ${servers[0].peakMegabytes().toFixed(0)} MB.`);
  } finally {
    for (const server of servers) server.stop();
  }
}
