// Every page runs this, so that no tab goes on showing an account that another tab has left.

const { role, account } = document.body.dataset;
const tabs = new BroadcastChannel(`tallgrass-${role}`);
tabs.onmessage = ({ data }) => data === account || location.reload();
tabs.postMessage(account);
// A page that comes back from the back/forward cache has missed the other tabs' messages.
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
