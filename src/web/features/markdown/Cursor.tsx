export function Cursor() {
  return <span aria-hidden className="md-cursor" />;
}
