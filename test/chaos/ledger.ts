// What the run itself did and saw. Nothing in it comes from Ropewalk's account of things.
import { EventEmitter } from 'node:events';

/** What a message asks the scripted model to do. */
export type Job = 'say' | 'stream' | 'tool' | 'linger' | 'child' | 'grandchild';

/**
 * A token names one message: m7 is a user's, s7 a schedule's, cm7 the brief of the child that m7
 * started, and rcm7 that child's report.
 */
export const textOf = (token: string, job: Job) => `task ${token} ${job}`;

export interface Sent {
  token: string;
  at: number;
  isAccepted: boolean;
  /** "Send now" was used on it, so it may have joined another message's turn. */
  isSteered?: boolean;
}

/** What the model saw of one message. */
export interface Heard {
  /** The requests that it prompted, apart from those that bring a tool's result. */
  runs: number;
  /** One request held it twice. */
  isDoubled?: boolean;
  /** The model's last words for it, once it has sent them all. */
  answer?: string;
  /** The model asked for a command, in this process. */
  call?: { sessionId: string; pid: number; at: number };
  /** The model was told that its child exists. */
  hasChild?: boolean;
}

export interface Verdict {
  token: string;
  type: 'allow' | 'deny';
  /** The command had run before any answer was sent. */
  isLate: boolean;
  isAccepted: boolean;
}

/** A kill or a Stop, which may cut a turn short. With no session, it hit them all. */
export interface Blow {
  kind: 'kill' | 'stop';
  sessionId?: string;
  from: number;
  until: number;
}

export interface Violation {
  check: string;
  subject: string;
  detail: string;
}

export type Ledger = ReturnType<typeof createLedger>;

export function createLedger() {
  return {
    sent: [] as Sent[],
    heard: {} as Record<string, Heard>,
    verdicts: [] as Verdict[],
    blows: [] as Blow[],
    /** The sessions whose answers the model is keeping half-finished. */
    paused: new Set<string>(),
    violations: [] as Violation[],
    /** While set, the model stops in mid-answer and nobody answers a request. */
    standstill: undefined as { opened: Promise<void> } | undefined,
    /** Tells of each moment at which a fault can strike, with its session if that is known. */
    moments: new EventEmitter(),
    /** What happened when, for debugging. */
    diary: [] as string[],
    note(line: string) {
      this.diary.push(`${new Date().toISOString()} ${line}`);
    },
  };
}
