import { create } from 'zustand';
import { type ConnectionState, connect } from '../client/connection.ts';
import { takeToken } from './features/sign-in/token.ts';

interface Link {
  state: ConnectionState;
  /** It is open, but the hub is late with a sign of life. */
  isDoubted: boolean;
}

export const useConnection = create<Link>(() => ({ state: 'connecting', isDoubted: false }));

export const token = await takeToken();

/** The page's one way to the hub. */
export const {
  api,
  check: checkConnection,
  getProofKey,
} = connect({
  url: location.origin,
  token,
  WebSocket,
  onState: (state) => useConnection.setState({ state, isDoubted: false }),
  onDoubt: (isDoubted) => useConnection.setState({ isDoubted }),
});

/** For commands such as Stop, which must not wait for the hub and take effect at some later time. */
export function requireConnection(): void {
  if (useConnection.getState().state === 'lost') {
    throw new Error('Nothing was changed, because the connection to Ropewalk is lost');
  }
}
