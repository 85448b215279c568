from socialminer.jobs.kinds import JobKind

IMPORT = JobKind("corpus.import", "Importing", "socialminer.corpus.ingest.imports.run_import", urgent=True)
# A list of links names articles and outlets, so it lets the files that came with it go first.
IMPORT_LINKS = JobKind("corpus.import-links", "Importing links", IMPORT.handler, after=(IMPORT,), urgent=True)
UNDO_IMPORT = JobKind(
    "corpus.undo-import",
    "Undoing an import",
    "socialminer.corpus.ingest.imports.run_undo",
    after=(IMPORT, IMPORT_LINKS),
)
KINDS = (IMPORT, IMPORT_LINKS, UNDO_IMPORT)
