// Messages about processes, the sandbox, storage and the command line.
import type { Messages, Of } from '../voice';

export const general = {
  note: {
    /** A sentence that an earlier version stored as text. */
    'stored-note': ({ text }: Of<'text'>) => `${text}`,
  },
  'bad-input': {
    'invalid-field': ({ field, problem }: Of<'field' | 'problem'>) => `The ${field} is invalid. ${problem}`,
  },
  setup: {
    'program-not-started': ({ file, why }: Of<'file' | 'why'>) => `Cannot start ${file}: ${why}`,
    'program-not-found': ({ file }: Of<'file'>) => `Cannot run ${file}: install it, or check its path.`,
    'not-executable': ({ file }: Of<'file'>) => `Cannot run ${file}: it is not an executable file. Try chmod +x.`,
    'program-failed': ({ file, end, output }: Of<'file' | 'end' | 'output'>) => `${file} ${end}.\n${output}`,
    'temporary-disk-full': ({ folder }: Of<'folder'>) =>
      `The disk that holds the temporary folder ${folder} is full. Free some space, or set TMPDIR to another folder.`,
    'no-temporary-folder': ({ why }: Of<'why'>) =>
      `Cannot make a temporary folder: ${why}. Set TMPDIR to a folder that you can write to.`,
  },
} satisfies Messages;
