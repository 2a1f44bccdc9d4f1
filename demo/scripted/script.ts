/** The replies of `npm start -- --scripted`, in the function form that `scriptedModel` takes. */
export function demoScript() {
  return () => 'These replies are scripted: no model is running, and I know only the starter prompts.';
}
