"""The apps whose labels differ from their packages. Stores and backups know tables and migrations by these labels."""

from django.apps import AppConfig


class Annotations(AppConfig):
    name = "socialminer.corpus.annotations"
    label = "workbench"


class Topics(AppConfig):
    name = "socialminer.analysis.topics"
    label = "analysis"


class Tone(AppConfig):
    name = "socialminer.analysis.tone"
    label = "opinion"
