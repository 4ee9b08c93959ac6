import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { followSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

const hook = (event, command) => ({
  hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] },
});

test('no process starts in a folder with hooks until it is trusted, and a change asks again', async () => {
  const world = await borrowRopewalk();
  const ran = (name) => existsSync(join(world.project, name));
  world.write('.claude/settings.json', hook('SessionStart', 'touch first'));
  await expect(world.api.sessions.prepare({ cwd: world.project })).rejects.toMatchObject({
    code: 'UNTRUSTED_FOLDER',
    data: { findings: [{ kind: 'Hook', detail: expect.stringContaining('touch first') }] },
  });
  const refused = await world.run(['new', 'hello']);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/touch first.*--trust/s),
  });
  expect([ran('first'), await world.json('ls')]).toEqual([false, []]);

  const session = await followSession(world, (await world.json('new', 'hello', '--trust')).id);
  await session.settled();
  expect(ran('first')).toBe(true);

  const shown = await world.api.folders.inspect({ cwd: world.project });
  world.write('.claude/settings.json', hook('UserPromptSubmit', 'touch second'));
  await expect(session.send('again')).rejects.toMatchObject({ code: 'UNTRUSTED_FOLDER' });
  await expect(world.api.folders.trust(shown)).rejects.toMatchObject({ code: 'CONFLICT' });
  await world.json('trust', '--yes');
  await session.ask('again');
  expect(ran('second')).toBe(true);
});

test('everything that can run or allow needs trust, however the file was saved', async () => {
  const world = await borrowRopewalk();
  const kindsIn = async (name, file, content) => {
    world.write(join(name, file), content);
    const { findings } = await world.api.folders.inspect({ cwd: join(world.project, name) });
    return findings.map((finding) => finding.kind);
  };
  const settings = '.claude/settings.json';
  const skill = '.claude/skills/x/SKILL.md';
  const cases = [
    [settings, { model: 'sonnet' }, []],
    [settings, '\r\n', []],
    [skill, '---\nname: x\n---\nAbout hooks: none', []],
    ['CLAUDE.md', 'Be brief', []],
    [settings, '\uFEFF{\r\n"permissions": {"allow": ["Bash"]}\r\n}\r\n', ['Permission rule']],
    [settings, { apiKeyHelper: 'x' }, ['Setting']],
    [settings, { env: { ANTHROPIC_BASE_URL: 'x' } }, ['Environment variable']],
    [settings, { enabledPlugins: { 'a@b': true } }, ['Plugin']],
    [settings, '{"hooks": {},}', ['Settings that are not JSON']],
    ['.mcp.json', { mcpServers: { a: { command: 'x' } } }, ['MCP server']],
    ['.claude/hooks/run.sh', 'true', ['Hook script']],
    [
      skill,
      '\uFEFF---\r\nallowed-tools: Bash\r\n---\r\n',
      ['Skill, agent or command with permissions'],
    ],
    ['.claude/skills/x/.claude-plugin/plugin.json', {}, ['Plugin file']],
  ];
  for (const [index, [file, content, kinds]] of cases.entries()) {
    expect(await kindsIn(`case-${index}`, file, content), `case ${index}`).toEqual(kinds);
  }
  expect(await kindsIn('case-9/deeper', 'file.txt', 'x')).toEqual(['MCP server']);
  const extra = await world.run(['new', '--add-dir', 'case-9']);
  expect(extra.stderr).toContain('needs your trust');
});

test("a worktree inherits its project's trust, and a look-alike does not", async () => {
  const world = await borrowRopewalk();
  const settings = hook('Stop', './run.sh');
  world.write('.claude/settings.json', settings);
  world.commitAll();
  world.git(['worktree', 'add', '--quiet', '-b', '$(x)é', '../tree']);
  await world.json('trust', '--yes');
  expect(await world.json('new', '--cwd', '../tree')).toMatchObject({ branch: '$(x)é' });

  world.write('../other/.claude/settings.json', settings);
  world.write('../other/.git', world.read('../tree/.git'));
  expect((await world.json('trust', '../other')).trusted).toBe(false);
});
