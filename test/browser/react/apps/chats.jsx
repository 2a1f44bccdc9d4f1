import { AgentChat, usePageContext, useSession, useTool } from 'agent-chat/react';
import { useEffect, useRef, useState } from 'react';
import { endpoint, note, useControls } from './controls.js';

export function Options() {
  const { token, verdict, heading } = useControls({ token: 'a', verdict: 'allow', heading: 'Desk' });
  const [ended, setEnded] = useState(0);
  const chat = useRef(null);
  useEffect(() => {
    window.chat = chat.current;
  }, []);
  useTool({
    name: 'save',
    description: 'Save.',
    needsApproval: false,
    execute: () => Promise.reject(Object.assign(new Error('Not valid.'), { status: 422 })),
  });
  return (
    <>
      <output>{ended}</output>
      <AgentChat
        ref={chat}
        className="desk"
        data-testid="desk"
        endpoint={() => endpoint}
        heading={heading}
        headers={{ 'x-token': token }}
        limits={{ toolCalls: 9 }}
        rules={[() => verdict]}
        classifyError={({ status }) => status === 422 && 'refused'}
        onRunEnd={() => setEnded(ended + 1)}
        onToolEnd={({ status }) => note(status)}
      />
    </>
  );
}

export function Synced() {
  const { sync } = useControls({ sync: false });
  return <AgentChat endpoint={endpoint} sync={sync} />;
}

export function Floating() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        {isOpen ? 'Helping' : 'Get help'}
      </button>
      <AgentChat endpoint={endpoint} mode="floating" open={isOpen} onOpenChange={setOpen} />
    </>
  );
}

function Status() {
  const { runs, pending, isRunning, send, respond, newSession } = useSession();
  return (
    <>
      <output>{isRunning ? 'Working' : runs.map(({ input, text }) => `${input}: ${text}`).join()}</output>
      <button type="button" onClick={() => send('Hello').catch(({ code }) => note(code))}>
        Greet
      </button>
      <button type="button" onClick={newSession}>
        Afresh
      </button>
      {pending.map(({ id, summary }) => (
        <button key={id} type="button" onClick={() => respond(id, 'approve')}>
          Allow {summary}
        </button>
      ))}
    </>
  );
}

export function Shop() {
  const { user, hasChat } = useControls({ user: 'ada', hasChat: true });
  useTool({ name: 'wave', description: 'Wave.', describe: () => 'a wave', execute: () => note('waved') });
  usePageContext({ user });
  return (
    <>
      <Status />
      {hasChat && (
        <AgentChat endpoint={endpoint} user={user} mode="floating" className="shop" heading="Shop">
          <p slot="footer">Our footer</p>
        </AgentChat>
      )}
    </>
  );
}
