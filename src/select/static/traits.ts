import { anyOf } from "../../domain/patterns.ts";

/** Ways in which a file reaches other files without naming them. */
export type Trait = keyof typeof PATTERNS | "framework" | "django";

/** A first argument that names the module, or at least its package, in a literal. */
const NAMED = String.raw`\s*f?["'](?:[\w.:]+["']\s*[,)]|\w+(?:\.\w+)*\.(?:["']|\w*(?:\{|%s)))`;

const PATTERNS = {
  computesImports: new RegExp(
    [
      String.raw`\b(?:import_module|__import__|importorskip|run_module|import_string|import_object|resolve_name|locate)\b\((?!${NAMED})`,
      String.raw`\b(?:import_module|__import__) as\b|[(=] *(?:importlib\.)?(?:import_module|__import__) *[,)\n]`,
      String.raw`\b(?:spec_from_file_location|find_spec\((?!${NAMED})|SourceFileLoader|run_path|exec_module|load_module|load_source)`,
      String.raw`(?<![\w.])exec\(|\b(?:iter_)?entry_points\(|\bload_(?:setuptools_entrypoints|entry_point)\(`,
      String.raw`\b(?:pickle|joblib|dill|torch)\.load\(|\b(?:unsafe_load|fileConfig|dictConfig)\(|\bsys\.modules\.(?:items|values)\(`,
      String.raw`\b(?:patch|monkeypatch\.setattr)\(\s*f["']\{`,
    ].join("|"),
  ),
  startsProcesses: anyOf(
    [
      /\b(?:subprocess|pexpect|plumbum|pytester|testdir|script_runner|xprocess|testcontainers)\b/,
      /\b(?:create_subprocess_\w+|run_process|open_process|sys\.executable)\b/,
      /\bos\.(?:system|popen|exec[lv]|spawn[lv]|posix_spawn)/,
      /^(?:import|from) (?:sh|invoke|docker)\b|^from os import .*\b(?:system|popen)\b/,
    ],
    "m",
  ),
  listsFolders:
    /\b(?:r?glob|iglob|iterdir|listdir|scandir|f?walk|iter_modules|walk_packages|copytree|find_packages)\(/,
  /** As in `"*.py"` or `f"{name}.py"`. */
  matchesSourceFiles: /(?:["'*}]|%s)\.py["']/,
  locatesItself: /\b__(?:file|path)__\b|\b(?:rootdir|rootpath|fspath|request\.path)\b/,
  editsImportPath: /\bsys\.path\b|\bsyspath_prepend\b|\baddsitedir\b|\b__path__\b/,
  tracksSubclasses:
    /\b(?:__subclasses__|__init_subclass__|declarative_base|DeclarativeBase|SQLAlchemy|SQLModel)\b|\bmetaclass *=(?! *(?:abc\.)?ABCMeta)/,
  /** The hooks left out are called only for the tests in their conftest's folder. */
  hooksWholeRun:
    /^(?:def +)?pytest_(?!runtest_(?:setup|call|teardown|makereport)|generate_tests|pyfunc_call)\w+ *[(=:]/m,
  collectsOtherFiles:
    /\bpytest_collect_(?:file|directory)\b|\baddinivalue_line\(\s*["']python_files/,
};

/** Libraries that load or read a project's modules by convention, or from their own settings. */
const FRAMEWORK =
  /^(?:airflow|alembic|celery|connexion|dagster|flask_migrate|flake8|grimp|hydra|importlinter|kedro|lazy_loader|mkdocs|mktestdocs|mypy|nbclient|nbconvert|odoo|papermill|pycodestyle|pylint|pyramid|pytest_archon|pytest_examples|pytestarch|scrapy|sphinx|stevedore|streamlit|testbook|tortoise|twisted\.plugin|venusian|yoyo)\b/;

export function traitsOf(code: string, imports: readonly string[]): Trait[] {
  const traits = Object.entries(PATTERNS).flatMap(([trait, pattern]) =>
    pattern.test(code) ? (trait as Trait) : [],
  );
  if (imports.some((name) => FRAMEWORK.test(name))) traits.push("framework");
  if (imports.some((name) => /^django\b/.test(name))) traits.push("django");
  return traits;
}
