import type { Project } from '../../contract/projects.ts';
import type { Database } from '../../node/database.ts';
import { NamedStore } from '../named-store.ts';

export class ProjectStore extends NamedStore<Project> {
  constructor(db: Database) {
    super(db, 'projects', 'project');
  }

  ofConversation(id: string): Project | undefined {
    return this.first(({ sessionId }) => sessionId === id);
  }
}
