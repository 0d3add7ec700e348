// The command that lists recent commits to the suspects, and the installed compilers that fail.
import { historyText } from '../../server/base/text/history-sections';
import { rerunRequest } from '../results/rerun';
import { showText } from '../results/reveal';
import type { Services } from '../services';

export function activate(services: Services): void {
  services.command('since', async () => {
    const request = rerunRequest(services.active.require());
    const history = await services.tasks.run('Looking into the history', 'since', request);
    await showText(services, 'since-when.txt', `${historyText(history, 'editor')}\n`, true);
  });
}
