// The mark, label and meaning of each role that a step can have.
import type { Role } from './layout';

/** Each role has a shape and a word, so that none is told by colour alone. */
export const roles: Record<Role, { mark: string; label: string; meaning: string }> = {
  guilty: { mark: '◆', label: 'guilty', meaning: 'This step is where things first go wrong.' },
  preparing: { mark: '●', label: 'preparing', meaning: 'This step shapes the input that the guilty step trips on.' },
  causal: { mark: '●', label: 'causal', meaning: 'The failure needs this step.' },
  kept: { mark: '□', label: 'kept', meaning: 'This step cannot be left out, but is not shown to cause the failure.' },
  pruned: { mark: '·', label: 'pruned', meaning: 'The failure is the same without this step.' },
  pending: { mark: '?', label: 'not tried', meaning: 'The search has not decided on this step.' },
};
