import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { CommandId, Done, Handle, QueryFlag, QueryNumber, SessionRef } from './fields.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

const Terminal = z.object({
  terminalId: z.string(),
  /** The program in the foreground. */
  title: z.string(),
  /** Set once its shell has failed. A shell that ends well closes its terminal. */
  exitCode: z.number().nullable(),
});
export type Terminal = z.infer<typeof Terminal>;

const Cells = z.int().min(2).max(LIMITS.terminalCells);
const Colour = z.string().regex(/^#[0-9a-f]{6}$/);

/** How a viewer shows it. Programs ask for the colours to tell light from dark. */
const TerminalLook = z.object({
  cols: Cells,
  rows: Cells,
  foreground: Colour.optional(),
  background: Colour.optional(),
});
export type TerminalLook = z.infer<typeof TerminalLook>;

const TerminalOutput = z.object({
  /** Text and control sequences, for a terminal of this size. The host answers their queries. */
  data: z.string(),
  cols: Cells,
  rows: Cells,
  /** `data` draws everything anew, in a terminal that was reset. */
  reset: z.boolean(),
  /** The next read's `after`. Missing during a flood, when only the screen is sent. */
  position: z.number().optional(),
});
export type TerminalOutput = z.infer<typeof TerminalOutput>;

const TerminalRef = SessionRef.extend({ terminalId: Handle });

const ALL = '/sessions/{id}/terminals';
const ONE = `${ALL}/{terminalId}` as const;

/** The user's own shells, in a session's folder. */
export const terminals = {
  list: route('GET', ALL, 'Terminals, oldest first').input(SessionRef).output(z.array(Terminal)),

  watch: route('GET', `${ALL}/events`, 'Terminals, at each change')
    .input(SessionRef)
    .output(asyncIteratorObject(z.array(Terminal))),

  open: route('POST', ALL, "Start a shell in the session's folder")
    .input(
      SessionRef.extend({
        terminalId: CommandId.optional(),
        reuse: z.boolean().optional().describe('Return the oldest terminal, if there is one'),
      }),
    )
    .output(Terminal),

  read: route(
    'GET',
    `${ONE}/output`,
    'Wait for output after a position; without one, get the scrollback and the screen',
  )
    .input(TerminalRef.extend({ after: QueryNumber.optional() }))
    .output(TerminalOutput),

  write: route('POST', `${ONE}/input`, 'Type into a terminal')
    .input(
      TerminalRef.extend({
        data: z.string().max(LIMITS.terminalInputCharacters),
        binary: z.boolean().optional().describe('Each character of `data` stands for one byte'),
        look: TerminalLook.optional().describe('Set first, as by a resize'),
        once: z
          .object({ writer: z.uuid(), sequence: z.int() })
          .optional()
          .describe("Input is ignored unless its sequence is past that writer's last"),
      }),
    )
    .output(Done),

  resize: route('PUT', `${ONE}/size`, "Set a terminal's size and colours")
    .input(
      TerminalRef.extend({
        ...TerminalLook.shape,
        yields: z.boolean().optional().describe('Do nothing if it has been given another width'),
      }),
    )
    .output(Done),

  close: route('DELETE', ONE, 'End a terminal and all that it started')
    .input(
      TerminalRef.extend({
        ifIdle: QueryFlag.optional().describe('Refuse with CONFLICT while a command runs'),
      }),
    )
    .output(Done),
};
