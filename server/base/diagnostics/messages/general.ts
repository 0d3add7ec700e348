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
} satisfies Messages;
