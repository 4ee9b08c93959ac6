import * as z from 'zod';
import { Done, FolderPath } from './fields.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

/** A pane's id, or an area that is divided among two or more parts. */
export type Tree = string | Split;

export interface Split {
  direction: 'row' | 'column';
  /** The shares add up to 1. */
  parts: { share: number; tree: Tree }[];
}

const Word = z.string().min(1).max(200);
const TOO_MANY = `A layout can have at most ${LIMITS.panes} panes`;

// Unrolled, so that no input nests deeper than the most panes can.
function treeOfDepth(depth: number): z.ZodType<Tree, Tree> {
  if (depth === 0) return Word;
  const part = z.object({ share: z.number().positive(), tree: treeOfDepth(depth - 1) });
  const parts = z.array(part).min(2).max(LIMITS.panes, TOO_MANY);
  return z.union([Word, z.object({ direction: z.enum(['row', 'column']), parts })]);
}

const LayoutPane = z.object({
  id: Word,
  kind: Word.describe('"conversation", or a tool such as "terminal"'),
  sessionId: Word.optional().describe('Absent until the session has started'),
  folder: z
    .object({ host: Word.optional(), cwd: FolderPath })
    .optional()
    .describe('Where a conversation starts its next session'),
  follows: Word.optional().describe("The conversation pane whose session a tool's pane shows"),
  params: z
    .record(Word, z.record(Word, z.string().optional()))
    .optional()
    .describe('What a tool shows, by session'),
});
export type LayoutPane = z.infer<typeof LayoutPane>;

const Layout = z
  .object({
    tree: treeOfDepth(LIMITS.panes - 1),
    panes: z.array(LayoutPane).min(1).max(LIMITS.panes, TOO_MANY),
    focus: Word.describe('The pane that gets the keys'),
    current: Word.describe('The conversation pane that the address and the sidebar stand for'),
    zoomed: z.boolean().describe('The focused pane has all the room'),
  })
  .refine((layout) => JSON.stringify(layout).length <= LIMITS.layoutCharacters, {
    error: `A layout can have at most ${LIMITS.layoutCharacters} characters as JSON`,
  });
export type Layout = z.infer<typeof Layout>;

const Name = z
  .string()
  .trim()
  .normalize()
  .min(1, 'A layout needs a name')
  .max(LIMITS.layoutNameCharacters, {
    error: `A layout's name can have at most ${LIMITS.layoutNameCharacters} characters`,
  });

const SavedLayout = z.object({ name: z.string(), layout: Layout });
export type SavedLayout = z.infer<typeof SavedLayout>;

/** How the page is divided into panes. */
export const layouts = {
  list: route('GET', '/layouts', 'The saved layouts, by name').output(z.array(SavedLayout)),

  save: route('POST', '/layouts', 'Save a layout under a name')
    .input(
      z.object({
        name: Name,
        layout: Layout,
        replace: z
          .boolean()
          .optional()
          .describe('Or a name in use is a CONFLICT with the data "taken"'),
      }),
    )
    .output(Done),

  remove: route('DELETE', '/layouts', 'Delete a saved layout')
    .input(z.object({ name: Name }))
    .output(Done),

  last: route('GET', '/layouts/last', 'The layout a new window opens with').output(
    Layout.nullable(),
  ),

  remember: route('PUT', '/layouts/last', 'Set the layout of a new window')
    .input(z.object({ layout: Layout }))
    .output(Done),
};
