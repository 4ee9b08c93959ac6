// Recognizes files that usually hold credentials, by name alone.

const PATTERNS = [
  /(^|\/)(\.env([.-][^/]*)?|[^/]+\.env|\.envrc|\.dev\.vars)$/i,
  /(^|\/)([._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token))$/i,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)[^/]*|\.?credentials\.json|kubeconfig)$/i,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate|tfstate\.backup)$/i,
  /(^|\/)\.(ssh|aws|azure|gnupg|kube)(\/|$)/i,
  /(^|\/)\.docker\/config\.json$/i,
];
const TEMPLATE = /(^|\/)\.env[.-](example|sample|template)$/i;

/** `path` has forward slashes. */
export const isCredentialPath = (path: string): boolean =>
  !TEMPLATE.test(path) && PATTERNS.some((pattern) => pattern.test(path));
