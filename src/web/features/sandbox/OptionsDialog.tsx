import { useCallback } from 'react';
import { LIMITS } from '../../../contract/limits.ts';
import type { Extras, SandboxStatus, SandboxWish } from '../../../contract/sandboxes.ts';
import { api } from '../../hub.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useFormDraft } from '../../ui/form-draft.ts';
import { FormDialog } from '../../ui/prompts.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { Choices, EngineChoices, LinesField, ReachFields, Tick, withOrWithout } from './fields.tsx';
import { sitesIn } from './words.ts';

const KINDS = ['skills', 'plugins', 'connectors'] as const;

const LEGENDS = {
  skills: 'Skills to copy in',
  plugins: 'Plugins to copy in',
  connectors: 'Connectors, which run outside with your keys',
};

interface Question {
  host: string | undefined;
  cwd: string;
  status: SandboxStatus;
  wish: SandboxWish;
  change: (wish: SandboxWish) => void;
}

interface ExtrasProps extends Pick<Question, 'host' | 'cwd'> {
  chosen: Extras;
  legends?: typeof LEGENDS;
  onChange: (chosen: Extras) => void;
}

export function ExtraChoices({ host, cwd, chosen, onChange, legends = LEGENDS }: ExtrasProps) {
  const { value: offers, error } = useAnswer(
    useCallback(() => api.sandboxes.offers({ host, cwd }), [host, cwd]),
  );
  if (error) return <Failure>{error}</Failure>;
  const kinds = KINDS.filter((kind) => offers?.[kind].length);
  if (!offers || kinds.length === 0) {
    return (
      <p className="text-xs text-muted">
        {offers
          ? 'You have no skills, plugins or connectors to give it.'
          : 'Looking for skills, plugins and connectors…'}
      </p>
    );
  }
  return kinds.map((kind) => (
    <Choices key={kind} legend={legends[kind]}>
      {offers[kind].map(({ name, description }) => (
        <Tick
          key={name}
          checked={chosen[kind].includes(name)}
          onChange={(isOn) =>
            onChange({ ...chosen, [kind]: withOrWithout(chosen[kind], name, isOn) })
          }
        >
          {name}
          <span className="line-clamp-1 text-xs text-muted">{description}</span>
        </Tick>
      ))}
    </Choices>
  ));
}

function OptionsDialog({ host, cwd, status, wish, change, close }: Question & { close: Close }) {
  const initial = { ...status.settings, skills: [], plugins: [], connectors: [], ...wish };
  const { skills, plugins, connectors } = initial;
  const draft = useFormDraft(`sandbox options ${host} ${cwd}`, {
    setup: wish.setup ?? '',
    reach: { sites: initial.sites.join('\n'), presets: initial.presets },
    extras: { skills, plugins, connectors } as Extras,
    engine: initial.engine,
  });
  const { setup, reach, extras, engine } = draft.values;

  async function submit(): Promise<void> {
    if (setup.length > LIMITS.setupCharacters) {
      throw new Error(`A set-up script can have at most ${LIMITS.setupCharacters} characters`);
    }
    const script = setup.trim() ? setup : undefined;
    change({
      ...extras,
      engine,
      setup: script,
      sites: sitesIn(reach.sites),
      presets: reach.presets,
    });
  }

  return (
    <FormDialog
      title="Sandbox options"
      size="md"
      submitLabel="Use these"
      draft={draft}
      {...{ submit, close }}
    >
      <ReachFields draft={reach} onChange={(value) => draft.change({ reach: value })} />
      <LinesField
        label="Set-up script"
        placeholder="npm ci"
        help="Runs inside before Claude starts, and again whenever the sandbox is reopened."
        value={setup}
        onChange={(value) => draft.change({ setup: value })}
      />
      <ExtraChoices
        host={host}
        cwd={cwd}
        chosen={extras}
        onChange={(value) => draft.change({ extras: value })}
      />
      <EngineChoices
        engines={status.engines}
        chosen={engine}
        onChange={(value) => draft.change({ engine: value })}
      />
    </FormDialog>
  );
}

export const showOptions = (question: Question) =>
  showDialog((close) => <OptionsDialog {...question} close={close} />);
