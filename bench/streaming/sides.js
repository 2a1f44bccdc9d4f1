// Each page sets `ask` once it is ready. It sends a message, and resolves when the side says that the answer is whole.

const size = 'width: 420px; height: 700px';

export const sides = {
  ours: {
    wire: 'completions',
    page: `<agent-chat endpoint="/answer/completions" style="${size}"></agent-chat>
      <script type="module">
        import '/agent-chat/agent-chat.js';
        const chat = document.querySelector('agent-chat');
        // Focus loads the engine, as it does for a visitor who types. The other sides have loaded theirs by now too.
        await customElements.whenDefined('agent-chat-composer');
        await new Promise(requestAnimationFrame);
        chat.focus();
        await customElements.whenDefined('agent-chat-transcript');
        window.ask = () => chat.send('Write the report');
      </script>`,
  },

  persona: {
    wire: 'persona',
    page: `<link rel="stylesheet" href="/persona/widget.css"><div style="${size}"><div id="chat"></div></div>
      <script src="/persona/index.global.js"></script>
      <script type="module">
        const { createAgentExperience, DEFAULT_WIDGET_CONFIG, markdownPostprocessor } = AgentWidget;
        const chat = createAgentExperience(document.querySelector('#chat'), {
          ...DEFAULT_WIDGET_CONFIG,
          apiUrl: '/answer/persona',
          launcher: { enabled: false, fullHeight: true },
          postprocessMessage: ({ text }) => markdownPostprocessor(text),
        });
        window.ask = () => new Promise((resolve) => {
          chat.on('assistant:complete', () => resolve());
          chat.submitMessage('Write the report');
        });
      </script>`,
  },

  // `partialRender` is its setting for long answers. Without it, each delta renders the whole answer again.
  'deep-chat': {
    wire: 'deep-chat',
    page: `<script type="module">
        import '/deep-chat/deepChat.bundle.js';
        const chat = document.createElement('deep-chat');
        chat.style = '${size}';
        chat.connect = { url: '/answer/deep-chat', stream: { partialRender: true } };
        // Setting a property later would clear the chat.
        const { promise: answered, resolve } = Promise.withResolvers();
        chat.onMessage = ({ message }) => message.role === 'ai' && resolve();
        chat.onComponentRender = () => {
          window.ask = () => {
            chat.submitUserMessage({ text: 'Write the report' });
            return answered;
          };
        };
        document.body.append(chat);
      </script>`,
  },

  // What the browser spends on handing the bytes to a page that does nothing with them.
  'fetch-only': {
    wire: 'completions',
    showsNothing: true,
    page: `<script type="module">
        window.ask = async () => {
          const reader = (await fetch('/answer/completions', { method: 'POST' })).body.getReader();
          while (!(await reader.read()).done);
        };
      </script>`,
  },
};
