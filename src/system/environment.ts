import type { Environment } from './child.ts';
import { createRedactor } from './redaction.ts';

/** What any command needs from a shell: who and where the user is, their language, proxy and toolchains. */
const ORDINARY = new RegExp(
  `^(?:${[
    'PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|CI|NO_COLOR|LANG|LANGUAGE|LC_[A-Z]+|XDG_(?:CONFIG|DATA)_(?:HOME|DIRS)',
    '(?:HTTPS?|ALL|NO)_PROXY|(?:https?|all|no)_proxy|SSL_CERT_(?:FILE|DIR)|(?:REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_CAINFO',
    'GIT_(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL)',
    'NODE_EXTRA_CA_CERTS|NVM_(?:DIR|BIN)|(?:VOLTA|RUSTUP|JAVA|ANDROID)_HOME|FNM_DIR|ASDF_(?:DATA_)?DIR|MISE_DATA_DIR',
    'npm_config_registry|NPM_CONFIG_REGISTRY|PIP_(?:EXTRA_)?INDEX_URL|UV_INDEX_URL',
    '(?:PYENV|RBENV)_(?:ROOT|VERSION)|VIRTUAL_ENV|CONDA_(?:PREFIX|DEFAULT_ENV)|GEM_(?:HOME|PATH)|RUSTUP_TOOLCHAIN',
    'GO(?:ROOT|FLAGS|PROXY|PRIVATE|NOSUMDB|SUMDB|TOOLCHAIN)|DOTNET_ROOT|SDKROOT|DEVELOPER_DIR|HOMEBREW_PREFIX',
    'CC|CXX|(?:C|CXX|CPP|LD)FLAGS|PKG_CONFIG_PATH|NIX_(?:PATH|SSL_CERT_FILE)|LOCALE_ARCHIVE',
  ].join('|')})$`,
);
const SECRET_NAME =
  /(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASS(?:WORD|WD|PHRASE)?|PAT|CREDENTIALS?|AUTH|COOKIE|HEADERS|DSN)(?:_|$)|PASSWORD|TOKEN$/i;
const NAMES_A_PLACE = /_(?:FILE|PATH|DIR|SOCK|URL|HOST)$/i;
const shapes = createRedactor([]);

export function isOrdinary(name: string): boolean {
  return ORDINARY.test(name);
}

export function isSecret(name: string, value: string): boolean {
  const namedAsOne = SECRET_NAME.test(name) && !NAMES_A_PLACE.test(name) && !/^(?:|0|1|true|false)$/.test(value);
  return namedAsOne || shapes.redact(value) !== value;
}

export function pickVariables(environment: Environment, wanted: (name: string, value: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(environment).filter(([name, value]) => wanted(name, value)));
}

export function ownEnvironment(): Environment {
  return Object.fromEntries(Object.entries(process.env).map(([name, value = '']) => [name, value]));
}
