/** A TypeScript name as a flag, a Kubeflow name or part of an image's name. */

/** In Python, which is where pipelines are written, these cannot be the names of arguments. */
const PYTHON_KEYWORDS = new Set(
  `and as assert async await break class continue def del elif else except finally for from global if import in is
  lambda nonlocal not or pass raise return self try while with yield`.split(/\s+/),
);

function wordsOf(name: string): string[] {
  return name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

export function kebabCase(name: string): string {
  return wordsOf(name).join("-");
}

/** Kubeflow lower-cases every name, which would run the words of maxCount together. */
export function kubeflowName(name: string): string {
  const snake = wordsOf(name).join("_");
  return PYTHON_KEYWORDS.has(snake) ? `${snake}_value` : snake;
}

/** Fit for Kubernetes and for a registry. */
export function slugOf(name: string): string {
  return kebabCase(name).slice(0, 50).replace(/-$/, "") || "component";
}

export function isUsableName(name: string): boolean {
  return /^[_$]*[a-z][\w$ .-]*$/i.test(name.normalize("NFKD").replace(/\p{M}/gu, ""));
}
