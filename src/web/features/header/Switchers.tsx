import { Box, Gauge, type LucideIcon, Pencil, RotateCw, Shield, ShieldOff } from 'lucide-react';
import { type ComponentProps, memo, useId } from 'react';
import type { Mode } from '../../../contract/choices.ts';
import type { Session } from '../../../contract/sessions.ts';
import { messageOf } from '../../../core/format.ts';
import type { Action } from '../../ui/action.ts';
import { Menu } from '../../ui/Menu.tsx';
import type { MenuSection } from '../../ui/MenuPopup.tsx';
import { loadPrompts } from '../../ui/on-demand.ts';
import { ContextRing } from '../context/ContextRing.tsx';
import { type Pane, usePane } from '../conversation/pane.ts';
import { useCommands } from '../palette/commands.ts';
import { updateSession } from '../sessions/actions.ts';
import { useSessionPart } from '../sessions/store.ts';
import { listEfforts, listModels, modelName } from './models.ts';
import { EFFORT_LABELS, MODE_DESCRIPTIONS, MODE_LABELS } from './modes.ts';

/** A menu of choices, each of which is in the palette too. */
function Switcher({ icon: Icon, ...menu }: ComponentProps<typeof Menu> & { icon: LucideIcon }) {
  const { label, value, sections } = menu;
  const buttonId = useId();
  // The palette knows the models only once Claude Code runs; opening the menu starts it.
  const open: Action = {
    id: 'menu',
    title: 'Choose…',
    run: () => document.getElementById(buttonId)?.click(),
  };
  useCommands(
    [open, ...sections.flatMap((section) => section.actions)].map((action) => ({
      ...action,
      id: `${label} ${action.id}`,
      title: `${label}: ${action.title}`,
      group: label,
    })),
  );
  return (
    <Menu id={buttonId} {...menu}>
      <Icon aria-hidden size={13} />
      <span className="max-w-40 truncate">{value ?? label}</span>
    </Menu>
  );
}

async function askForModel(
  pane: Pane,
  session: Pick<Session, 'id' | 'host'> | undefined,
): Promise<void> {
  const { askText } = await loadPrompts();
  await askText({
    title: 'Use another model',
    description: 'Any name that your account or gateway accepts.',
    label: 'Model name',
    submitLabel: 'Use model',
    submit: async (model) => (session ? updateSession(session, { model }) : pane.choose({ model })),
  });
}

function catalogRemark({ catalog, catalogError, retryCatalog }: Pane): MenuSection {
  if (catalog) return { actions: [] };
  if (!catalogError) return { label: 'Asking Claude Code for its models…', actions: [] };
  const retry = { id: 'retry', title: 'Load the list', icon: RotateCw, run: retryCatalog };
  return { label: messageOf(catalogError), actions: [retry] };
}

export const ModelSwitcher = memo(function ModelSwitcher() {
  const pane = usePane();
  const session = useSessionPart(pane.sessionId, ({ id, host, model, actualModel }) => {
    return { id, host, model, actualModel };
  });
  const chosen = pane.knownChoices.model;
  const actual = session?.actualModel;
  const models = listModels(pane.catalog, { chosen, actual }).map(
    ({ value, label, description }): Action => ({
      id: value,
      title: label,
      description,
      checked: value === chosen,
      run: () => pane.choose({ model: value }),
    }),
  );
  const other = {
    id: 'other',
    title: 'Other…',
    icon: Pencil,
    run: () => askForModel(pane, session),
  };
  const resolved = pane.catalog?.models.find(({ value }) => value === chosen)?.resolved;
  const shown = (chosen === session?.model ? actual : undefined) ?? resolved ?? chosen;
  return (
    <>
      <Switcher
        label="Model"
        icon={Box}
        value={shown && modelName(shown)}
        onOpen={pane.needCatalog}
        sections={[{ actions: models }, catalogRemark(pane), { actions: [other] }]}
      />
      {session && <ContextRing sessionId={session.id} />}
    </>
  );
});

export const EffortSwitcher = memo(function EffortSwitcher() {
  const { knownChoices, catalog, needCatalog, choose } = usePane();
  const { model, effort } = knownChoices;
  const offered = listEfforts(catalog, model);
  const actions = offered.map((level) => ({
    id: level,
    title: EFFORT_LABELS[level],
    checked: level === effort,
    run: () => choose({ effort: level }),
  }));
  const label = actions.length > 0 ? 'How hard Claude thinks' : 'This model has no effort levels';
  return (
    <Switcher
      label="Effort"
      icon={Gauge}
      value={effort && offered.length > 0 ? EFFORT_LABELS[effort] : undefined}
      onOpen={needCatalog}
      sections={[{ label, actions }]}
    />
  );
});

export const ModeSwitcher = memo(function ModeSwitcher() {
  const { knownChoices, choose } = usePane();
  const current = knownChoices.mode;
  const actions = (Object.keys(MODE_LABELS) as Mode[]).map((mode) => ({
    id: mode,
    title: MODE_LABELS[mode],
    description: MODE_DESCRIPTIONS[mode],
    checked: mode === current,
    danger: mode === 'bypassPermissions',
    run: () => choose({ mode }),
  }));
  const bypassing = current === 'bypassPermissions';
  return (
    <Switcher
      label="Permission mode"
      icon={bypassing ? ShieldOff : Shield}
      variant={bypassing ? 'danger' : 'ghost'}
      value={current && MODE_LABELS[current]}
      sections={[{ actions }]}
    />
  );
});
