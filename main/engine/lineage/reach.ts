/** The starts, and all that follows from them, nearest first. Cycles do no harm. */
export function reachable<Node>(starts: Node[], after: (node: Node) => Node[]): Set<Node> {
  const reached = new Set(starts);
  for (const node of reached) for (const next of after(node)) reached.add(next);
  return reached;
}
