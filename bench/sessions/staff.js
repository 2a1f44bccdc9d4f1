export default ({ user }) => user === 'staff';
