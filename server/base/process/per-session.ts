import type { Session } from '../../analysis/session';

/** Has `make` run once for each key in each session. */
export function perSession<K, V>(make: (key: K, session: Session) => V): (key: K, session: Session) => V {
  const made = new WeakMap<Session, Map<K, V>>();
  return (key, session) => {
    const own = made.get(session) ?? made.set(session, new Map()).get(session)!;
    if (!own.has(key)) own.set(key, make(key, session));
    return own.get(key)!;
  };
}
