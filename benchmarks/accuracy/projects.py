"""The projects, as pinned source distributions. None is stored in this repository."""

FROM_PYPI = (
    "attrs==26.1.0",  # MyST, GitHub Actions
    "black==26.12.0",  # MyST, GitHub Actions
    "django==5.2.20",  # Sphinx with .txt sources, unittest, QUnit
    "flask==3.1.3",  # Sphinx
    "jsonschema==4.26.0",  # Sphinx, nox, GitHub Actions
    "mkdocs==1.6.1",  # MkDocs, unittest
    "pymdown-extensions==14.0",  # MkDocs
    "pytest==9.2.0",  # Sphinx, tox, GitHub Actions
    "scrapy==2.19.0",  # Sphinx
    "starlette==1.11.2",  # MkDocs, shell scripts, GitHub Actions
    "structlog==26.1.0",  # MyST, GitHub Actions
    "voila==0.5.13",  # a monorepo of Python and TypeScript packages
)
FROM_NPM = (
    "fastify@5.12.10",  # node:test, Markdown as GitHub shows it
    "pino@10.4.0",  # node:test, docsify
    "zod@4.6.7",  # TypeScript, vitest
)
