"""The mathematics. Arrays and frozen dataclasses in and out: no Django, database, network or clock."""
