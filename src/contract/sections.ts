import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { CommandId, Done, Handle } from './fields.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

const Section = z.object({ id: z.string(), name: z.string(), collapsed: z.boolean() });
export type Section = z.infer<typeof Section>;

const Name = z
  .string()
  .trim()
  .min(1, 'A section needs a name')
  .max(LIMITS.sectionNameCharacters, {
    error: `A section's name can have at most ${LIMITS.sectionNameCharacters} characters`,
  });

const SectionRef = z.object({ sectionId: Handle });

/** The sidebar's named sections. `sessions.file` puts sessions in them. */
export const sections = {
  list: route('GET', '/sections', 'The sections, in order').output(z.array(Section)),

  watch: route('GET', '/sections/events', 'The sections, at each change').output(
    asyncIteratorObject(z.array(Section)),
  ),

  create: route('POST', '/sections', 'Add a section at the end')
    .input(z.object({ sectionId: CommandId.optional(), name: Name }))
    .output(Section),

  update: route('PATCH', '/sections/{sectionId}', 'Rename, collapse or move a section')
    .input(
      SectionRef.extend({
        name: Name.optional(),
        collapsed: z.boolean().optional(),
        position: z.int().min(0).optional().describe('Its new index'),
      }),
    )
    .output(Section),

  remove: route('DELETE', '/sections/{sectionId}', 'Remove a section; its sessions stay')
    .input(SectionRef)
    .output(Done),
};
