// What a project's conversation and its threads ask of the hub.
import type { Project } from '../../contract/projects.ts';
import type { Session } from '../../contract/sessions.ts';
import { describePlace, folderName } from '../../core/project/words.ts';
import { forbidden } from '../../node/errors.ts';
import { senderFor } from '../agents/chatter.ts';
import { prompterOf } from '../agents/prompter.ts';
import type { Hub } from '../hub.ts';
import { collect } from '../library/collect.ts';
import { copyFromLibrary, listLibrary, readLibrary } from '../library/tools.ts';
import { remember } from '../memory/remember.ts';
import { digestOf, findThreads } from './digest.ts';
import { knowledgeOf } from './knowledge.ts';
import { allowedFolder, folderOfMessage } from './local-work.ts';

const DELETED = { project: 'The user has deleted the project. No thread can be started.' };

export function answerProjectCalls(hub: Hub): void {
  const { agents, projects, threads } = hub;

  function projectOf({ id, projectId }: Session): Project {
    const project = projects.get(projectId);
    if (project?.sessionId === id) return project;
    throw forbidden("This session is not a project's conversation.");
  }

  agents.handle('start_thread', async (call) => {
    const { id, caller, input, itemId, messageId } = call;
    const project = projectOf(caller);
    const picked = folderOfMessage(hub, project, messageId);
    const name = picked ? folderName(picked) : input.folder;
    const locally = name ? allowedFolder(project, name) : undefined;
    // A report or a trigger may carry anybody's words, and must not lead out of the sandbox.
    if (name && !picked && (await prompterOf(hub, call)) !== 'user') {
      call.needApproval(`It would work in ${name}, outside a sandbox, and you did not ask for it.`);
    }
    const from = senderFor(call, 'brief');
    const { place } = await threads.start({ ...input, id, project, itemId, from, locally });
    const { held } = threads.tally(project);
    const isHeld = hub.families.standing(caller.id).held !== null;
    const when = isHeld ? `It waits: ${held}` : 'Its report will come as a message.';
    return `Thread ${id}: ${JSON.stringify(input.title)}. ${describePlace(place)}. ${when}`;
  });

  agents.handle('remember', (call) => remember(hub, call));
  agents.handle('collect', (call) => collect(hub, call));
  agents.handle('list_library', (call) => listLibrary(hub, call));
  agents.handle('read_library', (call) => readLibrary(hub, call));
  agents.handle('copy_from_library', (call) => copyFromLibrary(hub, call));

  agents.handle('find_threads', ({ caller, input }) =>
    findThreads(threads.of(projectOf(caller)), input, (id) => hub.families.ledger.reportText(id)),
  );

  agents.handle('digest', ({ caller, messageId }) => {
    if (!projects.get(caller.projectId)) return JSON.stringify(DELETED);
    const project = projectOf(caller);
    const all = threads.of(project);
    const digest = digestOf({
      project: { ...project, ...threads.tally(project, all) },
      threads: all,
      knowledge: knowledgeOf(hub, project, 'project'),
      locally: folderOfMessage(hub, project, messageId),
    });
    return JSON.stringify(digest);
  });
}
