// Messages about a sandbox that does not work.
import type { Messages, Of, Voice } from '../voice';

const cannotStart = (cause: string, wayOut: string, say: Voice) =>
  `The sandbox cannot start, so nothing was run. ${cause}\n${wayOut} For input that you trust, ${say.addNoSandbox}.`;

export const sandbox = {
  setup: {
    'sandbox-needs-linux': (_: object, say) =>
      cannotStart('It works only on Linux.', 'Use a Linux machine or container.', say),
    'sandbox-does-not-build': ({ complaint, packages }: { complaint?: string; packages: string[] }, say) =>
      cannotStart(
        complaint ? `It does not build: ${complaint}` : 'There is no C compiler to build its supervisor with.',
        `Run ${say.prepare()}, or install ${packages.join(', ')}.`,
        say,
      ),
    'no-sandbox-mechanism': ({ causes }: { causes: string[] }, say) =>
      cannotStart(
        causes.join(' '),
        `It needs bubblewrap with user namespaces, or Linux 5.13 with Landlock. ${say.prepare()} installs bubblewrap.`,
        say,
      ),
    'sandbox-failed': ({ said }: Of<'said'>, say) =>
      `The sandbox failed: ${said}. For input that you trust, ${say.addNoSandbox}.`,
  },
} satisfies Messages;
