import { ClipboardList } from 'lucide-react';
import { asText } from '../../../core/json.ts';
import { Button } from '../../ui/Button.tsx';
import { Markdown } from '../markdown/Markdown.tsx';
import { useCommands } from '../palette/commands.ts';
import { Actions, Card } from './Card.tsx';
import { Remark } from './Remark.tsx';
import { useRemark } from './use-remark.ts';
import { type FormProps, useSettle } from './use-settle.ts';

export default function PlanForm(props: FormProps) {
  const { request } = props;
  const settler = useSettle(props);
  const remark = useRemark(props, settler);
  const plan = asText(request.input.plan);

  const choices = [
    { label: 'Keep planning', run: remark.deny },
    {
      label: 'Approve and accept edits',
      run: () => settler.settle({ type: 'allow', mode: 'acceptEdits' }),
    },
    { label: 'Approve', run: () => settler.settle({ type: 'allow', mode: 'default' }) },
  ];
  useCommands(
    choices.map(({ label, run }) => ({
      id: `${request.id}.${label}`,
      title: `Plan: ${label}`,
      group: 'Request',
      forRemote: true,
      run,
    })),
  );

  const footer = (
    <>
      <Remark label="Feedback on the plan" placeholder="What should change?" remark={remark} />
      <Actions>
        {choices.map(({ label, run }) => (
          <Button
            key={label}
            variant={label === 'Approve' ? 'primary' : 'secondary'}
            onClick={() => void run()}
          >
            {label}
          </Button>
        ))}
      </Actions>
    </>
  );

  return (
    <Card
      {...props}
      icon={ClipboardList}
      title="Claude has a plan"
      settler={settler}
      footer={footer}
    >
      {plan ? (
        <Markdown text={plan} />
      ) : (
        <p className="text-muted">Claude wants to leave plan mode, and has written no plan.</p>
      )}
    </Card>
  );
}
