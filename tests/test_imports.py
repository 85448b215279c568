"""Rules about imports that import-linter cannot state. Imports in functions and for type checking count too."""

from importlib import import_module

import grimp
import networkx
import pytest

from socialminer.corpus.select.index import postgres, sqlite


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph("socialminer", cache_dir=None)
    return networkx.DiGraph({module: graph.find_modules_directly_imported_by(module) for module in graph.modules})


def test_no_modules_import_each_other_in_a_circle(imports):
    assert next(networkx.simple_cycles(imports), None) is None


def test_migrations_import_no_live_code(imports):
    migrations = [module for module in imports if ".migrations." in module]
    assert migrations
    assert list(imports.out_edges(migrations)) == []


def test_the_migrations_copy_of_the_search_index_is_what_a_new_store_gets():
    migration = import_module("socialminer.corpus.migrations.0002_index")
    assert migration.SCHEMA == {"sqlite": sqlite.SCHEMA, "postgresql": postgres.SCHEMA}
