/** Why something did not work; nothing if it did. */
export function Failure({ children }: { children: string | undefined }) {
  if (children === undefined) return null;
  return (
    <p role="alert" className="text-danger wrap-anywhere">
      {children}
    </p>
  );
}
